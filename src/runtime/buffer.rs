//! Large working space, in huge pages where the system has them.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU64};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

use crate::Error;
use crate::kernel::CacheLine;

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

/// The atomic numbers, for which all bits are a value and whose alignment a page has.
pub(crate) trait Atomic: Sync + Zeroable {}

impl Atomic for AtomicU8 {}
impl Atomic for AtomicU64 {}

/// A buffer of numbers that several threads write to.
pub(crate) struct SharedBuffer<T> {
    map: MmapRaw,
    count: usize,
    numbers: PhantomData<T>,
}

impl<T: Atomic> SharedBuffer<T> {
    pub fn new(count: usize) -> Result<Self, Error> {
        let Buffer(map) = Buffer::new((count * size_of::<T>()).div_ceil(size_of::<CacheLine>()))?;
        Ok(Self { map: map.into(), count, numbers: PhantomData })
    }
}

impl<T: Atomic> Deref for SharedBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: The map is writable, starts on a page, has room for `count` numbers and lasts as long as
        // `self`. It begins as zeros, which are a `T`, and nothing reaches it but through this slice.
        // With the allocator's small pages, the wavefront spends over twice as long in the system on 5x420.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.count) }
    }
}
