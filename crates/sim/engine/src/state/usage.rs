//! How much of each limit a run has used, besides its budget of work.

use precedent_base::{Budget, Exhausted};
use precedent_expr::Value;

use crate::limit::Limit;
use crate::trace::{FinalValues, Kept};

/// The trace keeps values above this size whole only until they add up to `LARGE_VALUES`.
pub(crate) const SMALL_VALUE: usize = 256;
const LARGE_VALUES: usize = 32 << 20;
/// The quotes, commas and keys around one entry of the report.
const ENTRY_BYTES: usize = 8;

#[derive(Default)]
pub(crate) struct Usage {
    starts: u32,
    report_bytes: usize,
    memory_bytes: usize,
    large_value_bytes: usize,
}

impl Usage {
    /// For a run that may make only that many starts and loop passes.
    pub fn with_starts_left(starts: u32) -> Self {
        Self { starts: Limit::STARTS.saturating_sub(starts), ..Self::default() }
    }

    /// Counts a start or a loop's pass.
    pub fn count_start(&mut self) -> Result<(), Limit> {
        self.starts += 1;
        if self.starts > Limit::STARTS { Err(Limit::Starts) } else { Ok(()) }
    }

    /// Counts text that the report will list.
    pub fn count_reported(&mut self, bytes: usize) -> Result<(), Limit> {
        self.report_bytes += bytes + ENTRY_BYTES;
        if self.report_bytes > Limit::REPORT_BYTES { Err(Limit::ReportSize) } else { Ok(()) }
    }

    /// Counts `taken` bytes of memory that the run holds in place of `freed`.
    pub fn count_memory(&mut self, freed: usize, taken: usize) -> Result<(), Limit> {
        let bytes = self.memory_bytes - freed + taken;
        if bytes > Budget::MAX_MEMORY {
            return Err(Exhausted::Memory.into());
        }
        self.memory_bytes = bytes;
        Ok(())
    }

    /// What the trace keeps of a new value of that size: all of it, or its start once there is no more room.
    pub fn keep(&mut self, value: &Value, bytes: usize) -> Kept {
        if bytes > SMALL_VALUE {
            if self.large_value_bytes + bytes > LARGE_VALUES {
                return Kept::start_of(value);
            }
            self.large_value_bytes += bytes;
        }
        Kept::Whole(value.clone())
    }

    /// Cuts short the final values for which the report has no room beside its files. False if anything does not fit.
    pub fn fit_report(&self, file_bytes: usize, final_values: &mut FinalValues) -> bool {
        let used = self.report_bytes + file_bytes;
        let values_fit = final_values.fit_into(Limit::REPORT_BYTES.saturating_sub(used) as u64);
        values_fit && used <= Limit::REPORT_BYTES
    }
}
