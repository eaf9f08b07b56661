//! Large working space, in huge pages where the system has them.

use memmap2::MmapMut;

use super::kernel::CacheLine;
use crate::Error;

/// Lines that are zero at first, and take memory only once they are used.
#[derive(Debug)]
pub(crate) struct Buffer(MmapMut);

impl Buffer {
    pub fn new(lines: usize) -> Result<Self, Error> {
        let map = MmapMut::map_anon(lines * size_of::<CacheLine>())?;
        // A kernel without huge pages refuses the hint, which does no harm.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(Self(map))
    }

    pub fn lines(&mut self, count: usize) -> &mut [CacheLine] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[..count]
    }
}
