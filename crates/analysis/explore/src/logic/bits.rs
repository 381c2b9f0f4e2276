//! Integers whose bits are formulas. Results are as wide as they need to be, so nothing wraps.

use std::rc::Rc;

use super::{Circuit, Lit, Model, Origin};

/// Two's complement, lowest bit first. The last bit repeats for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bits(Rc<[Lit]>);

impl Bits {
    pub fn new(mut bits: Vec<Lit>) -> Self {
        while matches!(bits[..], [.., a, b] if a == b) {
            bits.pop();
        }
        Self(bits.into())
    }

    pub fn of(number: i128) -> Self {
        let width = 129 - if number < 0 { number.leading_ones() } else { number.leading_zeros() };
        Self::new((0..width).map(|bit| (number >> bit.min(127) & 1 == 1).into()).collect())
    }

    pub fn bit(&self, index: usize) -> Lit {
        self.0[index.min(self.0.len() - 1)]
    }

    pub fn lits(&self) -> &[Lit] {
        &self.0
    }

    pub fn sign(&self) -> Lit {
        self.bit(usize::MAX)
    }

    /// The number made of the lowest `width` bits.
    pub fn cut(&self, width: usize, signed: bool) -> Self {
        Self::new((0..width).map(|index| self.bit(index)).chain((!signed).then_some(Lit::FALSE)).collect())
    }

    pub fn read(&self, model: &Model) -> i128 {
        (0..128).filter(|&index| model.holds(self.bit(index))).fold(0, |number, index| number | 1 << index)
    }

    fn width_with(&self, other: &Self) -> usize {
        self.0.len().max(other.0.len())
    }
}

impl Circuit {
    /// An unknown number, which the solver first tries at `usual`.
    pub fn free_number(&mut self, width: usize, signed: bool, usual: i128, origin: Origin) -> Bits {
        Bits((0..width).map(|bit| self.free(origin).is(usual >> bit & 1 == 0)).collect()).cut(width, signed)
    }

    pub fn bitwise(&mut self, a: &Bits, b: &Bits, mut gate: impl FnMut(&mut Self, Lit, Lit) -> Lit) -> Bits {
        Bits::new((0..a.width_with(b)).map(|index| gate(self, a.bit(index), b.bit(index))).collect())
    }

    pub fn choose_number(&mut self, condition: Lit, then: &Bits, otherwise: &Bits) -> Bits {
        self.bitwise(then, otherwise, |circuit, then, otherwise| circuit.choose(condition, then, otherwise))
    }

    pub fn equal(&mut self, a: &Bits, b: &Bits) -> Lit {
        let differences = self.bitwise(a, b, Self::differ);
        !self.any(differences.lits().iter().copied())
    }

    pub fn less(&mut self, a: &Bits, b: &Bits) -> Lit {
        let width = a.width_with(b);
        (0..width).fold(Lit::FALSE, |less, index| {
            let is_sign = index + 1 == width;
            self.majority(a.bit(index).is(is_sign), b.bit(index).is(!is_sign), less)
        })
    }

    fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let both = self.and(a, b);
        let either = self.or(a, b);
        let carried = self.and(either, c);
        self.or(both, carried)
    }

    fn add_or_subtract(&mut self, a: &Bits, b: &Bits, subtract: bool) -> Bits {
        let mut carry = Lit::from(subtract);
        let sum = (0..=a.width_with(b)).map(|index| {
            let a = a.bit(index);
            let b = b.bit(index).is(!subtract);
            let half = self.differ(a, b);
            let bit = self.differ(half, carry);
            carry = self.majority(a, b, carry);
            bit
        });
        Bits::new(sum.collect())
    }

    pub fn add(&mut self, a: &Bits, b: &Bits) -> Bits {
        self.add_or_subtract(a, b, false)
    }

    pub fn subtract(&mut self, a: &Bits, b: &Bits) -> Bits {
        self.add_or_subtract(a, b, true)
    }

    pub fn negate_if(&mut self, condition: Lit, number: &Bits) -> Bits {
        let negated = self.subtract(&Bits::of(0), number);
        self.choose_number(condition, &negated, number)
    }

    pub fn multiply(&mut self, a: &Bits, b: &Bits) -> Bits {
        let (long, short) = if a.0.len() < b.0.len() { (b, a) } else { (a, b) };
        short.0.iter().enumerate().fold(Bits::of(0), |sum, (index, &bit)| {
            let shifted = std::iter::repeat_n(Lit::FALSE, index).chain(long.0.iter().map(|&lit| self.and(lit, bit)));
            let part = Bits::new(shifted.collect());
            self.add_or_subtract(&sum, &part, index + 1 == short.0.len())
        })
    }

    /// The quotient, rounded towards zero, and the remainder. Both mean nothing where `b` is zero.
    pub fn divide(&mut self, a: &Bits, b: &Bits) -> (Bits, Bits) {
        let dividend = self.negate_if(a.sign(), a);
        let divisor = self.negate_if(b.sign(), b);
        let mut quotient = vec![Lit::FALSE; a.0.len() + 1];
        let mut rest = Bits::of(0);
        for index in (0..a.0.len()).rev() {
            let brought_down = Bits::new([&[dividend.bit(index)], rest.lits()].concat());
            let reduced = self.subtract(&brought_down, &divisor);
            quotient[index] = !reduced.sign();
            rest = self.choose_number(quotient[index], &reduced, &brought_down).cut(b.0.len(), false);
        }
        let negative = self.differ(a.sign(), b.sign());
        (self.negate_if(negative, &Bits::new(quotient)), self.negate_if(a.sign(), &rest))
    }

    pub fn fits(&mut self, number: &Bits, width: usize, signed: bool) -> Lit {
        self.equal(number, &number.cut(width, signed))
    }
}
