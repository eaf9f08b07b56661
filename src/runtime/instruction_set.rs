//! Running work on an instruction set that the user may have chosen.

use crate::Error;
use crate::kernel::{InstructionSet, OnCpu};

impl InstructionSet {
    pub fn run<T>(self, work: impl OnCpu<Output = Result<T, Error>>) -> Result<T, Error> {
        self.dispatch(work)
            .unwrap_or_else(|| Err(Error::system(format!("this processor lacks {self}"))))
    }
}
