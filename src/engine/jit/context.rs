//! What generated code is given, and the one place that calls it.

use std::sync::atomic::AtomicU8;

use super::Code;
use crate::diagnostic::Fault;
use crate::engine::Machine;
use crate::engine::fast::Workspace;
use crate::value::Value;

/// The words that generated code reads and writes by their offsets.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Registers {
    pub(super) halt: usize,
    pub(super) slots: usize,
    pub(super) words: usize,
    pub(super) layout: usize,
    pub(super) table: usize,
    pub(super) universe: usize,
    pub(super) input: usize,
    pub(super) input_end: usize,
    pub(super) output_start: usize,
    pub(super) output: usize,
    pub(super) output_end: usize,
    pub(super) cell_log: usize,
    pub(super) cell_log_room: usize,

    pub time: i64,
    /// The last tick that may be performed.
    pub until: i64,
    /// Added to each key in a search, and to each stamp in a simulation.
    pub base: u64,
    /// Whether a simulation compares with the watched state.
    pub watches: u64,
    /// Whether an expansion ends at the first stop.
    pub ends_at_stop: u64,
    /// Whether an expansion drops the edges that have no stop.
    pub only_stops: u64,
    /// What goes with an `Exit`: a stop's index, a time, or a field and its value.
    pub detail: [u64; 2],
    /// The least and the greatest row and column that a what-if position was compared with.
    pub probed: [i64; 4],
}

/// Why generated code returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// An error, a halt, or a value that the code was not made for.
    Bail,
    Stop,
    Stuck,
    Stable,
    Returned,
    Closed,
    /// A field does not fit its bits.
    Widen,
    /// A set has outgrown its mask.
    Unmask,
}

#[repr(C)]
pub struct Context<'c, 'p> {
    pub(super) registers: Registers,
    pub(super) machine: &'c mut Machine<'p>,
    pub(super) workspace: &'c mut Workspace,
    pub(super) watched: &'c [Value],
    pub(super) fault: Option<Fault>,
}

/// Code that is ready to be run several times, with nothing else done to its machine or workspace.
pub struct Opened<'c, 'p> {
    code: &'c Code,
    context: Context<'c, 'p>,
}

impl Code {
    /// Runs the code once. `input` holds the keys to expand.
    #[inline(always)]
    pub fn call(
        &self,
        machine: &mut Machine,
        workspace: &mut Workspace,
        input: &[u64],
        watched: &[Value],
    ) -> (Exit, Option<Fault>) {
        let mut opened = self.open(machine, workspace, watched);
        (opened.run(input), opened.close())
    }

    /// The workspace must have been prepared for this code: the words of its inputs and variables,
    /// a layout with a field for each part of a key, and a table with an entry for each key.
    #[inline(always)]
    pub fn open<'c, 'p>(
        &'c self,
        machine: &'c mut Machine<'p>,
        workspace: &'c mut Workspace,
        watched: &'c [Value],
    ) -> Opened<'c, 'p> {
        // Generated code further up the stack points into the slots, so they must not move.
        assert!(self.slot_count <= machine.slots.0.capacity());
        if machine.slots.0.len() < self.slot_count {
            machine.slots.0.resize(self.slot_count, Value::Unset);
        }
        let registers = Registers {
            halt: std::ptr::from_ref::<AtomicU8>(&machine.watch.halt) as usize,
            slots: machine.slots.0.as_mut_ptr() as usize,
            words: workspace.words.as_mut_ptr() as usize,
            layout: workspace.layout.fields.as_ptr() as usize,
            table: workspace.table.as_mut_ptr() as usize,
            universe: workspace.universe.bits.as_ptr() as usize,
            cell_log: workspace.cell_log.as_mut_ptr() as usize,
            cell_log_room: workspace.cell_log.len(),
            ..workspace.registers
        };
        workspace.holders = None;
        Opened {
            code: self,
            context: Context { registers, machine, workspace, watched, fault: None },
        }
    }
}

impl Opened<'_, '_> {
    pub fn set_time(&mut self, time: i64) {
        self.context.registers.time = time;
    }

    /// The successors of the keys in `input` replace the workspace's output.
    #[inline(always)]
    pub fn run(&mut self, input: &[u64]) -> Exit {
        let Context { registers, workspace, .. } = &mut self.context;
        let room = input.len() * self.code.output_words;
        if workspace.output.len() < room {
            workspace.output.resize(room, 0);
        }
        let (input, output) = (input.as_ptr_range(), workspace.output.as_mut_ptr_range());
        (registers.input, registers.input_end) = (input.start as usize, input.end as usize);
        (registers.output_start, registers.output_end) =
            (output.start as usize, output.end as usize);
        registers.output = registers.output_start;
        // SAFETY: the code reads and writes only through the addresses above and in `open`. It tests
        // every index into a grid or a list, except where its range analysis has proved the test, and
        // it tests the output's end unless room was made above. A key is within the table because
        // each field is tested against, or proved within, the bits that the layout gives it.
        let exit = unsafe { (self.code.entry)(&mut self.context) };
        let Context { registers, workspace, .. } = &mut self.context;
        workspace.output_len = (registers.output - registers.output_start) / 8;
        const EXITS: [Exit; 9] = [
            Exit::Done,
            Exit::Bail,
            Exit::Stop,
            Exit::Stuck,
            Exit::Stable,
            Exit::Returned,
            Exit::Closed,
            Exit::Widen,
            Exit::Unmask,
        ];
        EXITS[exit as usize]
    }

    #[inline(always)]
    pub fn records(&self) -> &[u64] {
        self.context.workspace.records()
    }

    /// Hands the registers back to the workspace, and gives the error that made the code bail out.
    #[inline(always)]
    pub fn close(self) -> Option<Fault> {
        let Context { registers: Registers { time, detail, probed, .. }, workspace, fault, .. } =
            self.context;
        let registers = &mut workspace.registers;
        (registers.time, registers.detail, registers.probed) = (time, detail, probed);
        fault
    }
}
