//! One animation set as it plays.

/// What a track does at the end of its set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "D3DXPLAYBACK_TYPE")]
pub enum Playback {
    /// Starts again.
    #[default]
    Loop,
    /// Holds the last pose.
    Once,
    /// Plays backwards to the start, and then forwards again.
    PingPong,
}

/// The group that a track is blended in; see [`AnimationController::priority_blend`](super::AnimationController).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "D3DXPRIORITY_TYPE")]
#[allow(missing_docs)]
pub enum Priority {
    #[default]
    Low,
    High,
}

/// One animation set as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "D3DXTRACK_DESC")]
#[non_exhaustive]
pub struct Track {
    /// The index of its set. A track whose set does not exist moves nothing.
    pub set: usize,
    /// The seconds that it has played. Rounds of a loop are counted in.
    pub position: f64,
    /// How fast the position advances. A negative speed plays backwards.
    pub speed: f32,
    /// Its share of a pose, against the other tracks that move the same frame.
    pub weight: f32,
    /// Whether it advances and counts.
    pub enabled: bool,
    /// What it does at the end of its set.
    pub playback: Playback,
    /// The group that it is blended in.
    pub priority: Priority,
    weight_ramp: Option<Ramp>,
    speed_ramp: Option<Ramp>,
}

/// A steady change that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ramp {
    target: f32,
    seconds_left: f32,
}

impl Track {
    /// A track that loops a set from its start, at speed 1 and weight 1.
    #[must_use]
    pub fn new(set: usize) -> Self {
        let (playback, priority, weight_ramp, speed_ramp) = Default::default();
        Self { set, position: 0.0, speed: 1.0, weight: 1.0, enabled: true, playback, priority, weight_ramp, speed_ramp }
    }

    /// Changes the weight steadily over the next seconds.
    #[doc(alias = "KeyTrackWeight")]
    pub fn ramp_weight(&mut self, target: f32, seconds: f32) {
        self.weight_ramp = Some(Ramp { target, seconds_left: seconds });
        Ramp::advance(&mut self.weight_ramp, &mut self.weight, 0.0);
    }

    /// Changes the speed steadily over the next seconds.
    #[doc(alias = "KeyTrackSpeed")]
    pub fn ramp_speed(&mut self, target: f32, seconds: f32) {
        self.speed_ramp = Some(Ramp { target, seconds_left: seconds });
        Ramp::advance(&mut self.speed_ramp, &mut self.speed, 0.0);
    }

    /// Whether it has no weight, and is not gaining any.
    pub(super) fn is_silent(&self) -> bool {
        self.weight <= 0.0 && self.weight_ramp.is_none()
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        if self.enabled {
            self.position += f64::from(self.speed * seconds);
        }
        Ramp::advance(&mut self.weight_ramp, &mut self.weight, seconds);
        Ramp::advance(&mut self.speed_ramp, &mut self.speed, seconds);
    }

    /// The time within a set of this period.
    #[must_use]
    #[doc(alias = "GetPeriodicPosition")]
    pub fn periodic_position(&self, period: f32) -> f32 {
        let period = f64::from(period);
        match self.playback {
            _ if period <= 0.0 => 0.0,
            Playback::Loop => self.position.rem_euclid(period) as f32,
            Playback::Once => self.position.max(0.0).min(period) as f32,
            Playback::PingPong => (period - (self.position.rem_euclid(2.0 * period) - period).abs()) as f32,
        }
    }
}

impl Ramp {
    fn advance(slot: &mut Option<Self>, value: &mut f32, seconds: f32) {
        let Some(Self { target, seconds_left }) = slot else { return };
        let seconds = seconds.max(0.0);
        if seconds < *seconds_left {
            *value += (*target - *value) * seconds / *seconds_left;
            *seconds_left -= seconds;
        } else {
            (*value, *slot) = (*target, None);
        }
    }
}
