//! Writing whole numbers, and reading them as data frames and spreadsheets save them.

/// For each number below 1000: its digits from the lowest byte on, and their count in the highest.
const DIGITS: [u32; 1000] = {
    let mut all = [0; 1000];
    let mut number = 0;
    while number < 1000 {
        let last = b'0' as u32 + number as u32 % 10;
        let before = if number < 10 { 0 } else { all[number / 10] };
        all[number] = before + (last << (8 * (before >> 24))) + (1 << 24);
        number += 1;
    }
    all
};

/// The room that [`write_digits`] needs.
pub(crate) const MOST_DIGITS: usize = "18446744073709551615,".len();

/// Writes a number and then the byte `after`, and tells how many bytes those are. Most numbers are the
/// lengths of rows. Those have one digit or a few, in no pattern, so they are written with no branch on that.
#[inline(always)]
pub(crate) fn write_digits(room: &mut [u8], number: u64, after: u8) -> usize {
    let Some(&digits) = usize::try_from(number).ok().and_then(|number| DIGITS.get(number)) else {
        return write_many_digits(room, number, after);
    };
    let count = digits >> 24;
    room[..4]
        .copy_from_slice(&(digits & 0xff_ffff | u32::from(after) << (8 * count)).to_le_bytes());
    count as usize + 1
}

fn write_many_digits(room: &mut [u8], number: u64, after: u8) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    room[..digits.len()].copy_from_slice(digits);
    room[digits.len()] = after;
    digits.len() + 1
}

/// Reads `5`, and also `5.0`, `5.00` and `5E+00`. Refuses the forms in which a separator may group
/// thousands: the `001` of `2,001`, and `1.000`. A number past `u64` gives `u64::MAX`.
pub(crate) fn whole_number(text: &str) -> Option<u64> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|x| x.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unzip();
    let mantissa = mantissa.unwrap_or(text);
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let may_group = whole.len() > 1 && whole.starts_with('0')
        || decimals.len() == 3 && exponent.is_none() && whole != "0";
    if may_group || !is_digits(whole) || !is_digits(decimals) {
        return None;
    }
    let shift = usize::from(exponent.map_or(Ok(0), str::parse::<u8>).ok()?);
    let (shifted, fraction) = decimals.split_at(shift.min(decimals.len()));
    let digits = whole.bytes().chain(shifted.bytes()).chain((shifted.len()..shift).map(|_| b'0'));
    let append =
        |number: u64, digit: u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    fraction.bytes().all(|digit| digit == b'0').then(|| digits.fold(0, append))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_only_what_is_certainly_whole() {
        for text in ["120", "120.0", "120.000000", "1.2e2", "1.20E+02", "1.200000000000000000e+02"]
        {
            assert_eq!(whole_number(text), Some(120), "{text}");
        }
        for text in ["", "1.5", "1.25e1", "5e-1", "1.000", "012", "-3", "5.", "e3", "inf", "NaN"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }
}
