//! Follows one run through the specification, a step at a time.

use std::sync::Arc;

use labwright_world::Truth;

use crate::accounts::Accounts;
use crate::checks::{View, dwell};
use crate::history::History;
use crate::ledger::{Ledger, Quantity, Route};
use crate::manners::Manners;
use crate::throughout::Mishaps;
use crate::validate::Bench;
use crate::verdict::Fault;
use crate::{
    Check, Failure, Measurement, Reason, Specification, SpecificationError, Status, StepVerdict,
    Unit, Verdict,
};

#[derive(Debug, Clone)]
pub struct Judge {
    specification: Arc<Specification>,
    now: History,
    /// As it was when the last step to pass was done.
    then: History,
    /// As it was when the step that is due, or the ending, came to be met, if it still is.
    met: Option<History>,
    ledger: Ledger,
    accounts: Accounts,
    mishaps: Mishaps,
    manners: Manners,
    /// The index of the step that is due; their number once all have passed.
    due: usize,
    steps: Vec<StepVerdict>,
    ending: Vec<Measurement>,
    /// A step whose object is no longer where it put it, and how that shows.
    undone: Option<(usize, Measurement)>,
    waiting: bool,
    ending_deferred: bool,
    succeeded: bool,
    failure: Option<Failure>,
}

impl Judge {
    /// Every later truth must have the same objects as the first.
    pub fn new(specification: &Specification, first: &Truth) -> Result<Self, SpecificationError> {
        let objects = first.objects.iter().map(|own| (own.name.as_str(), &*own.model));
        specification.validate_on(&Bench(objects.collect()))?;
        let steps = specification.steps.iter();
        let steps = steps.map(|step| StepVerdict { line: step.line, ..StepVerdict::default() });
        let mut judge = Self {
            specification: Arc::new(specification.clone()),
            now: History::new(first),
            then: History::new(first),
            met: None,
            ledger: Ledger::default(),
            accounts: Accounts::new(specification, first),
            mishaps: Mishaps::default(),
            manners: Manners::default(),
            due: 0,
            steps: steps.collect(),
            ending: Vec::new(),
            undone: None,
            waiting: false,
            ending_deferred: false,
            succeeded: false,
            failure: None,
        };
        // What has flowed already is no part of this run.
        judge.ledger.deliveries(first);
        judge.open_step();
        judge.observe(first);
        Ok(judge)
    }

    /// Takes the next look at the run, about ten times a second. Success and failure are final.
    pub fn observe(&mut self, truth: &Truth) -> Status {
        if self.status() == Status::Running {
            self.now.follow(truth);
            self.mishaps.follow(truth, &self.now);
            self.follow_matter(truth);
            self.follow_steps(truth);
            if let Some((step, fault)) = self.follow_manners(truth).or_else(|| self.fault(truth)) {
                self.failure = Some(self.failure_of(step, fault));
            } else if self.due == self.steps.len() && !self.ending_deferred {
                self.follow_ending(truth);
            }
        }
        self.status()
    }

    /// While the ending is deferred the run can fail but not succeed, so that a solver which says
    /// when it has finished answers for all that it does until then.
    pub fn defer_ending(&mut self, deferred: bool) {
        self.ending_deferred = deferred;
    }

    pub fn status(&self) -> Status {
        match (&self.failure, self.succeeded) {
            (Some(_), _) => Status::Failed,
            (None, true) => Status::Succeeded,
            (None, false) => Status::Running,
        }
    }

    /// The index of the step that is due, or none once all have passed.
    pub fn due(&self) -> Option<usize> {
        (self.due < self.steps.len()).then_some(self.due)
    }

    /// Whether the step that is due, or the ending, would pass if nothing moved from now on.
    pub fn is_waiting(&self) -> bool {
        self.status() == Status::Running && self.waiting
    }

    /// The verdict if the run ended now. One that is still running fails at what is due.
    pub fn verdict(&self) -> Verdict {
        let failure = self.failure.clone().or_else(|| self.unfinished());
        let mut steps = self.steps.clone();
        if let Some(step) = failure.as_ref().and_then(|failure| failure.step) {
            steps[step].passed = false;
        }
        Verdict {
            succeeded: self.succeeded,
            seconds: self.now.seconds,
            steps_passed: steps.iter().take_while(|step| step.passed).count(),
            steps,
            throughout: self.mishaps.measure(&self.specification.throughout).into(),
            ending: self.ending.clone(),
            attendances: self.manners.attendances.clone(),
            failure,
        }
    }

    fn follow_matter(&mut self, truth: &Truth) {
        let deliveries = self.ledger.deliveries(truth);
        // A quick solver need not sit out a step's dwell before it starts the next pour.
        let starts_next = |(route, _): &(Route, Quantity)| {
            self.accounts.takes(self.due + 1, *route) && !self.accounts.takes(self.due, *route)
        };
        if self.met.is_some() && !self.due_lasts() && deliveries.iter().any(starts_next) {
            self.pass_step();
        }
        self.accounts.book(&deliveries, self.due, &self.specification);
        self.accounts.close_pours(&self.now, self.due, &self.specification);
        for step in 0..self.due {
            if let Some(transfer) = self.specification.steps[step].check.transfer() {
                self.steps[step].measurements[0] = transfer.delivered(&self.accounts.steps[step]);
            }
        }
    }

    fn follow_steps(&mut self, truth: &Truth) {
        let specification = self.specification.clone();
        while let Some(step) = specification.steps.get(self.due) {
            let waits = matches!(step.check, Check::Waited(_));
            // A wait begins when the stirring before it ends.
            let stirring = self.now.agitated_ever_since(self.then.seconds);
            // Putting down what the step before used does not cut a heating short.
            let tidying = self.then.tracks.iter().any(|track| track.in_hand);
            if (waits && stirring) || (self.due_lasts() && (stirring || tidying)) {
                self.then = self.now.clone();
            }
            self.accounts.weigh_source(self.due, truth, &self.ledger);
            if let Some(transfer) = step.check.transfer() {
                self.accounts.gauge_receiver(self.due, transfer, truth);
            }
            let (predicate, view) = (step.check.predicate(), self.view(truth, self.due));
            let mut found = predicate.measure(&view);
            let under_way = predicate.is_under_way(&view);
            let weighs = matches!(&step.check, Check::Measured(own) if own.is_in_place(&view));
            let passed = self.has_dwelt(&found, predicate.dwell_s());
            if predicate.lasts() {
                let kept_s = self.met.as_ref().map_or(0.0, |met| self.now.seconds - met.seconds);
                let before_s =
                    self.steps[self.due].measurements.last().map_or(0.0, |own| own.value);
                found.push(dwell(kept_s.max(before_s), predicate.dwell_s()));
            }
            self.steps[self.due].measurements = found;
            self.waiting = waits || under_way || weighs || self.met.is_some();
            if !passed {
                return;
            }
            self.pass_step();
        }
    }

    fn follow_manners(&mut self, truth: &Truth) -> Option<(Option<usize>, Fault)> {
        let fault = self.manners.follow(truth, &self.specification, self.due);
        if let Some((step, latency)) = self.manners.response(&self.specification) {
            self.steps[step].measurements.splice(1.., [latency]);
        }
        self.waiting |= truth.person.on_the_way;
        fault.map(|fault| (self.due(), fault))
    }

    fn follow_ending(&mut self, truth: &Truth) {
        let mut found = self.specification.ending.measure(truth);
        self.undone = (self.undone_step(truth).or_else(|| self.undone_closing(truth)))
            .or_else(|| self.undone_stage(truth));
        found.push(Measurement::fact("all still where they were put", self.undone.is_none()));
        self.succeeded = self.has_dwelt(&found, self.specification.ending.for_s);
        self.waiting = self.met.is_some();
        self.ending = found;
    }

    /// Whether all have passed at every look for this long.
    fn has_dwelt(&mut self, found: &[Measurement], seconds: f64) -> bool {
        if !found.iter().all(Measurement::passed) {
            self.met = None;
            return false;
        }
        let met = self.met.get_or_insert_with(|| self.now.clone());
        dwell(self.now.seconds - met.seconds, seconds).passed()
    }

    fn pass_step(&mut self) {
        self.manners.pass(self.due, &self.specification.steps[self.due].check, self.now.seconds);
        self.steps[self.due].passed = true;
        self.steps[self.due].ended_s = Some(self.now.seconds);
        // What is done for the next step during this one's dwell counts.
        let met = self.met.take().filter(|_| !self.due_lasts());
        self.then = met.unwrap_or_else(|| self.now.clone());
        self.due += 1;
        self.open_step();
    }

    fn open_step(&mut self) {
        self.accounts.open(self.due);
        if let Some(step) = self.steps.get_mut(self.due) {
            step.started_s = Some(self.now.seconds);
        }
    }

    fn undone_step(&self, truth: &Truth) -> Option<(usize, Measurement)> {
        let moves = self.specification.steps.iter().enumerate().filter_map(|(index, step)| {
            if let Check::Placed(own) = &step.check { Some((index, own)) } else { None }
        });
        moves.clone().find_map(|(index, own)| {
            let last = !moves.clone().any(|(at, later)| at > index && later.object == own.object);
            let last = last && !truth.object(&own.object)?.with_person;
            let found = own.standing(&self.view(truth, index));
            Some((index, found.into_iter().find(|own| last && !own.passed())?))
        })
    }

    fn undone_stage(&self, truth: &Truth) -> Option<(usize, Measurement)> {
        let stages = self.specification.steps.iter().enumerate().filter_map(|(index, step)| {
            if let Check::Staged(own) = &step.check { Some((index, own)) } else { None }
        });
        stages.clone().find_map(|(index, own)| {
            let later: Vec<_> =
                stages.clone().filter(|own| own.0 > index).map(|own| own.1).collect();
            Some((index, own.undone(&later, &self.view(truth, index))?))
        })
    }

    /// The last step to open or shut something must still hold.
    fn undone_closing(&self, truth: &Truth) -> Option<(usize, Measurement)> {
        let closings = self.specification.steps.iter().enumerate().filter_map(|(index, step)| {
            if let Check::Shut(own) = &step.check { Some((index, own)) } else { None }
        });
        closings.clone().find_map(|(index, own)| {
            let last =
                !closings.clone().any(|(at, later)| at > index && later.object == own.object);
            let found = own.standing(&self.view(truth, index));
            (last && !found.passed()).then_some((index, found))
        })
    }

    /// With the step to blame.
    fn fault(&self, truth: &Truth) -> Option<(Option<usize>, Fault)> {
        let of_due = |fault| (self.due(), fault);
        self.overshoot()
            .or_else(|| self.mishaps.fault(&self.specification.throughout, truth).map(of_due))
            .or_else(|| {
                self.stray(truth)
                    .or_else(|| self.cut_short(truth))
                    .or_else(|| self.taken_off_early(truth))
                    .map(of_due)
            })
    }

    fn overshoot(&self) -> Option<(Option<usize>, Fault)> {
        let mut begun = self.specification.steps.iter().enumerate().take(self.due + 1);
        begun.find_map(|(index, step)| {
            let transfer = step.check.transfer()?;
            let measured = transfer.delivered(&self.accounts.steps[index]);
            measured.is_over().then(|| {
                let message = format!("too much went into “{}”", transfer.to);
                (Some(index), Fault { reason: Reason::TooMuch, message, measured })
            })
        })
    }

    fn stray(&self, truth: &Truth) -> Option<Fault> {
        let (route, strayed) = self.accounts.strays.iter().find_map(|(route, quantity)| {
            let last_in = &truth.objects[route.tool.unwrap_or(route.from)].model;
            let limit = self.specification.throughout.most_stray_from(last_in);
            let strayed = Measurement::new("gone astray", quantity.ml, Unit::Ml).at_most(limit);
            strayed.is_over().then_some((*route, strayed))
        })?;
        let name = |index: usize| &truth.objects[index].name;
        let by = route.tool.map(|tool| format!(" by “{}”", name(tool))).unwrap_or_default();
        let went = format!("matter went from “{}” into “{}”{by}", name(route.from), name(route.to));
        Some(if self.accounts.is_to_come(self.due, route) {
            let reason = if self.wait_is_due() { Reason::TooEarly } else { Reason::OutOfOrder };
            let message = format!("{went} before this step was done");
            Fault { reason, message, measured: self.wanting() }
        } else {
            let message = format!("{went}, which no step asks for now");
            Fault { reason: Reason::WrongRoute, message, measured: strayed }
        })
    }

    fn cut_short(&self, truth: &Truth) -> Option<Fault> {
        let mut to_come = self.specification.steps[self.due..].iter().map(|step| &step.check);
        let Check::Waited(wait) = to_come.next()? else { return None };
        let view = self.view(truth, self.due);
        let next = to_come.find(|check| !matches!(check, Check::Waited(_)));
        let message = match wait.put_down(&view) {
            Some(object) => format!("“{object}” was put down during the wait"),
            None if next?.predicate().has_begun(&view) => {
                "the next step began during the wait".into()
            }
            None => return None,
        };
        Some(Fault { reason: Reason::TooEarly, message, measured: self.wanting() })
    }

    /// The next step has begun while a vessel is still to be left to warm or cool.
    fn taken_off_early(&self, truth: &Truth) -> Option<Fault> {
        let mut to_come = self.specification.steps[self.due..].iter().map(|step| &step.check);
        let Check::Tempered(own) = to_come.next()? else { return None };
        let next =
            to_come.find(|check| !matches!(check, Check::Waited(_)) && !own.implies(check))?;
        (!own.held && next.predicate().has_begun(&self.view(truth, self.due))).then(|| {
            let message = format!("the next step began before “{}” was ready", own.vessel);
            Fault { reason: Reason::TooEarly, message, measured: self.wanting() }
        })
    }

    fn due_lasts(&self) -> bool {
        self.specification.steps.get(self.due).is_some_and(|step| step.check.predicate().lasts())
    }

    fn unfinished(&self) -> Option<Failure> {
        let (step, reason, message, measured) = match (self.due(), self.undone.clone()) {
            _ if self.succeeded => return None,
            (Some(step), _) => (Some(step), Reason::NotDone, "it was not done", self.wanting()),
            (None, Some((step, measured))) => {
                (Some(step), Reason::Undone, "it no longer held at the end", measured)
            }
            (None, None) => (None, Reason::NotAtRest, "it was not left at rest", self.wanting()),
        };
        Some(self.failure_of(step, Fault { reason, message: message.into(), measured }))
    }

    /// The first thing that keeps the step that is due, or the ending, from passing.
    fn wanting(&self) -> Measurement {
        let (found, needed_s) = match self.specification.steps.get(self.due) {
            Some(step) => (&self.steps[self.due].measurements, step.check.predicate().dwell_s()),
            None => (&self.ending, self.specification.ending.for_s),
        };
        let met_s = self.met.as_ref().map_or(0.0, |met| self.now.seconds - met.seconds);
        found.iter().find(|own| !own.passed()).cloned().unwrap_or_else(|| dwell(met_s, needed_s))
    }

    fn wait_is_due(&self) -> bool {
        let step = self.specification.steps.get(self.due);
        step.is_some_and(|step| matches!(step.check, Check::Waited(_)))
    }

    fn view<'a>(&'a self, truth: &'a Truth, step: usize) -> View<'a> {
        View { truth, now: &self.now, then: &self.then, account: &self.accounts.steps[step] }
    }

    fn failure_of(&self, step: Option<usize>, fault: Fault) -> Failure {
        let Fault { reason, message, measured } = fault;
        Failure { step, reason, message, measured, seconds: self.now.seconds }
    }
}
