//! One direction of a figure: where a number falls, and which numbers are written.

/// A long axis of bars is even up to here, over this share of its length, and logarithmic beyond.
const KNEE: f64 = 50.0;
const EVEN_SHARE: f64 = 0.55;

pub struct Axis {
    pub label: String,
    /// The two edges.
    low: f64,
    high: f64,
    has_knee: bool,
    /// The least distance between two ticks.
    finest: f64,
}

impl Axis {
    /// With a cell for each number from 1 to `last`.
    pub fn cells(label: &str, last: u32) -> Self {
        Self {
            label: label.into(),
            low: 0.5,
            high: f64::from(last) + 0.5,
            has_knee: false,
            finest: 1.0,
        }
    }

    /// The same, with the small numbers kept apart however large the last is.
    pub fn sides(label: &str, last: u32) -> Self {
        match f64::from(last) > 2.0 * KNEE {
            true => Self {
                has_knee: true,
                ..Self::cells(&format!("{label} (log scale past {KNEE})"), last)
            },
            false => Self::cells(label, last),
        }
    }

    /// For marks at whole numbers from 0 to `last`.
    pub fn whole(label: &str, last: u32) -> Self {
        let last = f64::from(last.max(1));
        Self {
            label: label.into(),
            low: -0.02 * last,
            high: 1.02 * last,
            has_knee: false,
            finest: 1.0,
        }
    }

    /// For marks from 0 to 1.
    pub fn fraction(label: &str) -> Self {
        Self { finest: 0.1, ..Self::whole(label, 1) }
    }

    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    pub fn knee(&self) -> Option<f64> {
        self.has_knee.then_some(KNEE + 0.5)
    }

    /// From 0 at one edge to 1 at the other.
    pub fn share(&self, value: f64) -> f32 {
        (match self.knee() {
            None => (value - self.low) / self.span(),
            Some(knee) if value <= knee => EVEN_SHARE * (value - self.low) / (knee - self.low),
            Some(knee) => EVEN_SHARE + (1.0 - EVEN_SHARE) * (value / knee).log(self.high / knee),
        }) as f32
    }

    /// Round numbers, each with its share. `room` is the share that a number takes when written.
    pub fn ticks(&self, room: impl Fn(&str) -> f32) -> Vec<(f32, String)> {
        let end = self.knee().unwrap_or(self.high);
        let written = |value: f64| ((value * 10.0).round() / 10.0).to_string();
        let widest = room(&written((end / self.finest).floor() * self.finest - self.finest))
            .max(room(&written(end.floor())));
        let mut steps =
            (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|x| x * 10f64.powi(power) * self.finest));
        let step = steps
            .find(|step| self.share(self.low + step) >= widest || 2.0 * step > end)
            .unwrap_or(end);
        let even = (0..).map(|at| f64::from(at) * step).take_while(|&value| value <= end);
        let powers = (2..10)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|x| x * 10f64.powi(power)))
            .filter(|&x| end < x && x <= self.high);
        let first = (self.low > 0.0 && step != 2.0).then_some(1.0);
        let mut ticks: Vec<(f32, String)> = Vec::new();
        for value in first.into_iter().chain(even.filter(|&x| x >= self.low)).chain(powers) {
            let share = self.share(value);
            let text = written(value);
            if ticks
                .last()
                .is_none_or(|last| share - last.0 >= 0.38 * (room(&last.1) + room(&text)))
            {
                ticks.push((share, text));
            }
        }
        ticks
    }
}
