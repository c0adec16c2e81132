//! The public interface, which is all that a program that embeds gridrule sees.

mod answer;
mod error;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::alarm::Alarm;
use crate::diagnostic::{Fallible, Fault};
use crate::engine::Watch;
use crate::scenario::{self, BUILT_INS, Options, Progress, parse_setting};
pub use answer::{Answer, Ending, Run};
pub use error::{Error, ErrorKind};

/// A checked scenario. It can answer any number of inputs, from any number of threads at once.
pub struct Scenario {
    text: String,
    plain: scenario::Scenario,
    reporting: scenario::Scenario,
    timeout: Option<Duration>,
}

impl Scenario {
    /// Reads and checks a scenario.
    ///
    /// # Errors
    ///
    /// The first mistake in the text.
    ///
    /// ```
    /// use gridrule::{ErrorKind, Scenario};
    ///
    /// let error = Scenario::parse("const size = 3\nprint szie").unwrap_err();
    /// assert_eq!(error.kind, ErrorKind::Scenario);
    /// assert_eq!(error.in_scenario, Some((2, 7)));
    /// assert_eq!(error.help.as_deref(), Some("did you mean `size`?"));
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &[])
    }

    /// As [`parse`](Self::parse), with other values for some `param`s, written as in a scenario.
    ///
    /// # Errors
    ///
    /// The first mistake in the text, or a setting that does not fit a `param`.
    ///
    /// ```
    /// let text = "param side = 8\nprint side * side";
    /// let scenario = gridrule::Scenario::parse_with(text, &[("side", "3")])?;
    /// assert_eq!(scenario.output("")?, "9\n");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn parse_with(text: &str, params: &[(&str, &str)]) -> Result<Self, Error> {
        Self::parse_files(text, params, &[])
    }

    /// As [`parse_with`](Self::parse_with), with the path and the text of each file that the scenario may
    /// `use`. No file is read from the disk.
    ///
    /// # Errors
    ///
    /// The first mistake in any of the texts, or a `use` of a file that is not given.
    ///
    /// ```
    /// let files = [("helpers.gr", "fn double(n) = 2 * n")];
    /// let text = "use \"helpers.gr\"\nprint double(21)";
    /// assert_eq!(gridrule::Scenario::parse_files(text, &[], &files)?.output("")?, "42\n");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn parse_files(
        text: &str,
        params: &[(&str, &str)],
        files: &[(&str, &str)],
    ) -> Result<Self, Error> {
        let settings: Result<Vec<_>, _> =
            params.iter().map(|(name, value)| parse_setting(&format!("{name}={value}"))).collect();
        let settings = settings.map_err(|fault| Error::new(&fault, text))?;
        let first = |faults: Vec<Fault>| Error::first_of(&faults, text);
        let plain = scenario::Scenario::parse_using(text, &settings, &crate::syntax::among(files))
            .map_err(first)?;
        let reporting = plain.reporting(&settings).map_err(first)?;
        Ok(Self { text: text.to_owned(), plain, reporting, timeout: None })
    }

    /// The scenario that `gridrule list` shows under this name.
    ///
    /// ```
    /// let robot = gridrule::Scenario::built_in("robot").unwrap();
    /// assert_eq!(robot.title(), Some("Robot Motion"));
    /// assert!(gridrule::Scenario::built_in("rowboat").is_none());
    /// ```
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_INS.iter().find(|(own, _)| *own == name)?;
        Some(Self::parse(text).expect("the built-ins are tested"))
    }

    /// The same scenario, whose every call of [`output`](Self::output) or [`run`](Self::run) gives
    /// up after this long, with an error of the kind [`ErrorKind::Limit`].
    ///
    /// ```
    /// use gridrule::{ErrorKind, Scenario};
    /// use std::time::Duration;
    ///
    /// let text = "simulate { var n = 0; tick { n += 1 }; stop when n < 0 => time }";
    /// let endless = Scenario::parse(text)?.with_timeout(Duration::from_millis(50));
    /// assert_eq!(endless.output("").unwrap_err().kind, ErrorKind::Limit);
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// What follows `scenario`, if the text has that line.
    pub fn title(&self) -> Option<&str> {
        self.plain.program.title.as_deref()
    }

    /// What `gridrule run` prints for the input. It is faster than [`run`](Self::run), which also
    /// works out times and routes that the output does not need.
    ///
    /// # Errors
    ///
    /// The first case that cannot be read or answered.
    pub fn output(&self, input: impl AsRef<[u8]>) -> Result<String, Error> {
        self.watched(|watch| self.plain.output(input.as_ref(), Options::default(), watch))
    }

    /// An answer for each case of the input.
    ///
    /// # Errors
    ///
    /// The first case that cannot be read or answered.
    ///
    /// ```
    /// use gridrule::{Ending, Scenario};
    ///
    /// let robot = Scenario::built_in("robot").unwrap();
    /// let answers = robot.run("1 3 1\nEEW\n0 0 0\n")?;
    /// assert_eq!(answers[0].output, "1 step(s) before a loop of 2 step(s)\n");
    /// assert_eq!(answers[0].runs[0].ending, Ending::Cycle { start: 1, length: 2 });
    ///
    /// let error = robot.run("1 3 1\nE?W\n0 0 0\n").unwrap_err();
    /// assert_eq!(error.in_input, Some((2, 2)));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn run(&self, input: impl AsRef<[u8]>) -> Result<Vec<Answer>, Error> {
        self.watched(|watch| {
            let mut answers = Vec::new();
            self.reporting.answer(input.as_ref(), Options::default(), watch, &mut |progress| {
                if let Progress::Answer(output) = progress {
                    answers.push(Answer::new(output, &self.reporting.program, watch));
                }
                true
            })?;
            Ok(answers)
        })
    }

    fn watched<T>(&self, work: impl FnOnce(&Watch) -> Fallible<T>) -> Result<T, Error> {
        let work = |watch: &Watch| {
            let text = self.text.clone();
            watch.set_debugger(Box::new(move |place, shown| {
                eprintln!("{}:{}: {shown}", place.file.name("scenario"), place.line(&text))
            }));
            work(watch)
        };
        let result = match self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)) {
            None => work(&Watch::default()),
            deadline => Alarm::new(Arc::default()).and_then(|alarm| {
                alarm.set(deadline);
                work(alarm.watch())
            }),
        };
        result.map_err(|fault| Error::new(&fault, &self.text))
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Scenario").field("title", &self.title()).finish_non_exhaustive()
    }
}
