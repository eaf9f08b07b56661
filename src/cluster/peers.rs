//! What processes say to each other, in steps that all of them take in the same order.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::wire::{decode, encode};
use crate::Error;

/// Carries messages of any length, in order between any two processes.
pub trait Link: Send {
    /// Sends one message and receives one of a known length, either or both. It may wait until its
    /// own is received.
    fn transfer(&mut self, send: Option<(usize, &[u8])>, receive: Option<(usize, &mut [u8])>);
    /// Ends the connection in good order.
    fn close(&mut self);
}

pub struct Peers {
    pub link: Box<dyn Link>,
    pub process: usize,
    pub processes: usize,
    pub host: String,
    pub bytes_sent: u64,
}

impl Peers {
    pub fn name(&self) -> String {
        format!("rank {} on {}", self.process, self.host)
    }

    /// Sends the message's length first.
    fn transfer(&mut self, send: Option<(usize, &[u8])>, from: Option<usize>) -> Vec<u8> {
        let sent = send.map_or(0, |(_, message)| message.len());
        let length = sent.to_ne_bytes();
        let mut coming = 0usize.to_ne_bytes();
        self.link.transfer(send.map(|(to, _)| (to, &length[..])), from.zip(Some(&mut coming[..])));
        let mut received = vec![0; usize::from_ne_bytes(coming)];
        self.link.transfer(send, from.zip(Some(&mut received[..])));
        self.bytes_sent += sent as u64;
        received
    }

    pub fn send(&mut self, to: usize, message: &[u8]) {
        self.transfer(Some((to, message)), None);
    }

    pub fn receive(&mut self, from: usize) -> Vec<u8> {
        self.transfer(None, Some(from))
    }

    /// From the leader to each of the others.
    pub fn announce(&mut self, message: &[u8]) {
        (1..self.processes).for_each(|process| self.send(process, message));
    }

    pub fn swap(&mut self, to: usize, message: &[u8], from: usize) -> Vec<u8> {
        self.transfer(Some((to, message)), Some(from))
    }

    /// Like [`Self::swap`], when both know how much comes.
    pub fn swap_into(&mut self, to: usize, message: &[u8], from: usize, received: &mut [u8]) {
        self.bytes_sent += message.len() as u64;
        self.link.transfer(Some((to, message)), Some((from, received)));
    }

    /// The processes that are 1, 2, … places ahead of this one and behind it, in a ring. If all
    /// send ahead and receive from behind, each meets each, one at a time.
    pub fn partners(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Self { process, processes, .. } = *self;
        (1..processes).map(move |step| {
            ((process + step) % processes, (process + processes - step) % processes)
        })
    }

    /// Every process's `value`, by process.
    pub fn tell_all<T: Clone + Serialize + DeserializeOwned>(&mut self, value: T) -> Vec<T> {
        let message = encode(&value);
        let mut values = vec![value; self.processes];
        for (ahead, behind) in self.partners() {
            values[behind] = decode(&self.swap(ahead, &message, behind));
        }
        values
    }

    /// Every process's value, or on every process an error. Whatever can fail is followed by this
    /// step, so no process ever waits for one that has given up.
    pub fn agree<T: Clone + Serialize + DeserializeOwned>(
        &mut self,
        own: Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let name = |error: &Error| format!("{}: {error}", self.name());
        let all = self.tell_all(own.as_ref().cloned().map_err(name));
        own?;
        all.into_iter().map(|result| result.map_err(Error::system)).collect()
    }

    pub fn close(&mut self) {
        self.link.close();
    }
}

/// Why the processes cannot work together. Each ends the sentence "started as 4 processes, but …".
#[derive(Debug, thiserror::Error)]
pub(crate) enum JoinError {
    #[error("the MPI library does not allow threads (MPI_THREAD_SERIALIZED)")]
    NoThreads,
    #[error("MPI connects {0} (is the launcher that of the MPI which chomp was built with?)")]
    Unconnected(usize),
    #[error("they are not all the same release of chomp")]
    Releases,
}
