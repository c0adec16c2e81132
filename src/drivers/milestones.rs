//! Some states of a simulation at even intervals, from which any earlier time is quick to reach again.

/// When there are this many, every second one is dropped.
const MOST: usize = 8192;

#[derive(Clone)]
pub struct Snapshot<C> {
    pub time: i64,
    pub copy: C,
}

pub struct Milestones<C> {
    kept: Vec<Snapshot<C>>,
    spacing: i64,
}

impl<C> Milestones<C> {
    /// With no spacing, none is ever due.
    pub fn new(spacing: Option<i64>) -> Self {
        Self { kept: Vec::new(), spacing: spacing.unwrap_or(i64::MAX) }
    }

    pub fn spacing(&self) -> i64 {
        self.spacing
    }

    pub fn all(&self) -> &[Snapshot<C>] {
        &self.kept
    }

    pub fn next_due(&self) -> i64 {
        self.kept.last().map_or(0, |last| last.time).saturating_add(self.spacing)
    }

    pub fn add(&mut self, snapshot: Snapshot<C>) {
        self.kept.push(snapshot);
        if self.kept.len() == MOST {
            self.kept = std::mem::take(&mut self.kept).into_iter().skip(1).step_by(2).collect();
            self.spacing = self.spacing.saturating_mul(2);
        }
    }

    pub fn latest_by(&self, time: i64) -> Option<&Snapshot<C>> {
        self.kept[..self.kept.partition_point(|own| own.time <= time)].last()
    }
}
