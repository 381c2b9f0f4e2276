//! The work that one run may do. It is counted, never timed, so a run ends the same way everywhere.

/// What is left of a run's work. One unit is about one simple operation, or [`Budget::BYTES_PER_UNIT`] bytes.
#[derive(Debug, Clone)]
pub struct Budget {
    left: u64,
}

/// The limit that ended a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhausted {
    /// The budget of work is spent.
    Work,
    /// One string would pass [`Budget::MAX_STRING`].
    StringLength,
    /// The values held at one time would pass [`Budget::MAX_MEMORY`].
    Memory,
    /// Script calls or variables that read each other would pass [`Budget::MAX_DEPTH`].
    Depth,
}

impl Budget {
    /// The units that a run starts with: a few seconds of work. A fuzzer gets few, so that a slow run shows work that
    /// was not charged.
    pub const RUN: u64 = if cfg!(fuzzing) { 100_000 } else { 60_000_000 };
    /// How many bytes can be read or written for one unit.
    pub const BYTES_PER_UNIT: usize = 16;
    /// The most characters that one string may hold.
    pub const MAX_STRING: usize = 16_000_000;
    /// The most bytes that a run's values may take at one time.
    pub const MAX_MEMORY: usize = 256 << 20;
    /// How deep calls, variables that read each other, and nested syntax may go.
    pub const MAX_DEPTH: usize = 200;

    /// Makes a budget of that many units. The default has [`Self::RUN`].
    pub fn new(units: u64) -> Self {
        Self { left: units }
    }

    /// Returns the units that have not been spent.
    #[inline]
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Spends that many units. If fewer are left, it spends them all and fails.
    #[inline]
    pub fn charge(&mut self, units: u64) -> Result<(), Exhausted> {
        let rest = self.left.checked_sub(units);
        self.left = rest.unwrap_or(0);
        rest.map(drop).ok_or(Exhausted::Work)
    }

    /// Charges for reading or writing that many bytes.
    #[inline]
    pub fn charge_bytes(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.charge(1 + (bytes / Self::BYTES_PER_UNIT) as u64)
    }

    /// Charges for a string of that length. Call it before the string is built.
    pub fn charge_string(&mut self, length: usize) -> Result<(), Exhausted> {
        if length > Self::MAX_STRING {
            // Finding out that it is too long was work too.
            self.charge_bytes(Self::MAX_STRING)?;
            return Err(Exhausted::StringLength);
        }
        self.charge_bytes(length)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Self::RUN)
    }
}

impl std::fmt::Display for Exhausted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Work => "the run used up its budget of work",
            Self::StringLength => "a string grew past the limit of 16 million characters",
            Self::Memory => "the run's values grew past the limit of 256 MB",
            Self::Depth => "calls or variables were nested past the limit of 200",
        })
    }
}
