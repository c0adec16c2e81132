//! The public interface, which is all that a program that embeds gridrule sees.

mod answer;
mod error;

use std::fmt;

use crate::diagnostic::Fault;
use crate::engine::Watch;
use crate::scenario::{self, BUILT_INS, Options, Progress, parse_setting};
pub use answer::{Answer, Ending, Run};
pub use error::{Error, ErrorKind};

/// A checked scenario. It can answer any number of inputs, from any number of threads at once.
pub struct Scenario {
    text: String,
    plain: scenario::Scenario,
    reporting: scenario::Scenario,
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
        let settings: Result<Vec<_>, _> =
            params.iter().map(|(name, value)| parse_setting(&format!("{name}={value}"))).collect();
        let settings = settings.map_err(|fault| Error::new(&fault, text))?;
        let first = |faults: Vec<Fault>| Error::first_of(&faults, text);
        let plain = scenario::Scenario::parse(text, &settings).map_err(first)?;
        let reporting = plain.reporting(&settings).map_err(first)?;
        Ok(Self { text: text.to_owned(), plain, reporting })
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
        self.plain
            .output(input.as_ref(), Options::default(), &Watch::default())
            .map_err(|fault| Error::new(&fault, &self.text))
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
        let (watch, mut answers) = (Watch::default(), Vec::new());
        let mut keep = |progress| {
            if let Progress::Answer(output) = progress {
                answers.push(Answer::new(output, &self.reporting.program, &watch));
            }
            true
        };
        self.reporting
            .answer(input.as_ref(), Options::default(), &watch, &mut keep)
            .map_err(|fault| Error::new(&fault, &self.text))?;
        Ok(answers)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Scenario").field("title", &self.title()).finish_non_exhaustive()
    }
}
