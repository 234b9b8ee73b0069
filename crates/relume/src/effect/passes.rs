//! Beginning, committing and ending passes.

use std::ops::Range;

use relume_types::Primitive;

use super::Effect;
use super::values::{OTHERS, dirty_bit};
use crate::device::SaveScope;
use crate::{Device, Error, Result};

/// The time from a `begin` to its `end`.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    saved: Option<SaveScope>,
    /// Whether `begin_pass` opened it, so that `end_pass` closes it.
    is_implicit: bool,
}

impl Effect {
    /// Starts the current technique, and returns its number of passes. [`Self::end`] puts back every state that they
    /// set, as it is now.
    ///
    /// # Errors
    /// [`Error::InvalidTechnique`], or [`Error::EffectCall`] if the effect has begun already.
    #[doc(alias = "Begin")]
    pub fn begin(&mut self, device: &mut Device) -> Result<u32> {
        let plans = self.start(device, "begin")?;
        let saved = device.open_save_scope();
        for index in plans.clone() {
            // A pass that cannot be worked out may never be used, and says why if it is.
            _ = self.make_ready(index, device);
            self.plans[index].save(saved, device);
        }
        self.scope = Some(Scope { saved: Some(saved), is_implicit: false });
        Ok(plans.len() as u32)
    }

    /// As [`Self::begin`], but what the passes set stays on the device after [`Self::end`].
    ///
    /// # Errors
    /// As for [`Self::begin`].
    #[doc(alias = "D3DXFX_DONOTSAVESTATE")]
    pub fn begin_unsaved(&mut self, device: &mut Device) -> Result<u32> {
        let plans = self.start(device, "begin")?;
        self.scope = Some(Scope { saved: None, is_implicit: false });
        Ok(plans.len() as u32)
    }

    /// Sets a pass's shaders, states, textures and constants on the device. Without a [`Self::begin`] before it,
    /// [`Self::end_pass`] puts them back.
    ///
    /// # Errors
    /// [`Error::NoSuchPass`], [`Error::InvalidTechnique`], [`Error::EffectCall`] inside another pass, or
    /// [`Error::Effect`] if a state's expression has no fitting value.
    #[doc(alias = "BeginPass")]
    pub fn begin_pass(&mut self, device: &mut Device, pass: u32) -> Result<()> {
        if self.scope.is_some() && self.active != 0 {
            return Err(self.wrong_call("begin_pass", "inside a pass; call `end_pass` first"));
        }
        let plans = self.catch_up(device)?;
        let index = self.ready_plan(plans, pass, device)?;
        if self.scope.is_none() {
            let saved = device.open_save_scope();
            self.plans[index].save(saved, device);
            self.scope = Some(Scope { saved: Some(saved), is_implicit: true });
        }
        self.run(index, device);
        Ok(())
    }

    /// Sets a pass on the device in Direct3D 10's way: nothing has to end, and nothing is put back. Until another
    /// effect or shader is set, [`Self::commit_changes`] is a cheaper way to apply it again.
    ///
    /// # Errors
    /// As for [`Self::begin_pass`], and [`Error::EffectCall`] between `begin` and `end`.
    #[doc(alias = "Apply")]
    pub fn apply(&mut self, device: &mut Device, pass: u32) -> Result<()> {
        let plans = self.start(device, "apply")?;
        let index = self.ready_plan(plans, pass, device)?;
        self.run(index, device);
        Ok(())
    }

    /// Sends the parameters that have been set inside a pass to the device. Outside a pass it does nothing. The next
    /// draw reports what went wrong, if anything did.
    #[doc(alias = "CommitChanges")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn commit_changes(&mut self, device: &mut Device) {
        self.values.pull_shared();
        if self.values.dirty & (self.inputs | OTHERS) != 0 {
            return self.commit_slowly(device);
        }
        let plan = &mut self.plans[self.active];
        let mut bits = std::mem::take(&mut self.values.dirty) & plan.routed;
        while bits != 0 {
            plan.follow(bits.trailing_zeros(), &mut self.values, &mut self.lighting, device);
            bits &= bits - 1;
        }
    }

    /// Ends the open pass. After a [`Self::begin`], its states stay for the next pass.
    ///
    /// # Errors
    /// [`Error::EffectCall`] outside a pass.
    #[doc(alias = "EndPass")]
    pub fn end_pass(&mut self, device: &mut Device) -> Result<()> {
        match self.scope {
            Some(scope) if self.active != 0 && scope.is_implicit => self.end(device),
            Some(_) if self.active != 0 => {
                self.active = 0;
                Ok(())
            }
            _ => Err(self.wrong_call("end_pass", "outside a pass")),
        }
    }

    /// Ends the technique and any open pass, and puts back the states that [`Self::begin`] saved.
    ///
    /// # Errors
    /// [`Error::EffectCall`] if the effect has not begun.
    #[doc(alias = "End")]
    pub fn end(&mut self, device: &mut Device) -> Result<()> {
        self.check_device(device)?;
        let Some(scope) = self.scope.take() else { return Err(self.wrong_call("end", "without a `begin`")) };
        self.active = 0;
        if let Some(saved) = scope.saved {
            device.restore_states(saved);
        }
        Ok(())
    }

    /// Starts to compile, on other threads, the pipelines that the current technique needs for draws of `primitive`
    /// in the device's present state. Its first draws then do not stall.
    ///
    /// # Errors
    /// Those of [`Self::begin_pass`], and those that such a draw would have.
    pub fn prepare(&mut self, device: &mut Device, primitive: Primitive) -> Result<()> {
        let outcome = (0..self.begin(device)?).try_for_each(|pass| {
            self.begin_pass(device, pass)?;
            device.prepare_pipeline(primitive)?;
            self.end_pass(device)
        });
        self.end(device).and(outcome)
    }

    /// The checks before a call that needs the effect not to have begun.
    #[inline]
    fn start(&mut self, device: &Device, call: &'static str) -> Result<Range<usize>> {
        if self.scope.is_some() {
            return Err(self.wrong_call(call, "after it has begun; end it first"));
        }
        self.active = 0;
        self.catch_up(device)
    }

    /// Takes in every change to the parameters, and returns the current technique's plans.
    #[inline]
    fn catch_up(&mut self, device: &Device) -> Result<Range<usize>> {
        self.check_device(device)?;
        self.values.pull_shared();
        if self.values.dirty & (self.inputs | OTHERS) != 0 {
            self.drop_stale_plans();
            self.values.clean()?;
        }
        self.values.dirty = 0;
        self.runnable(self.technique)
    }

    #[inline]
    fn check_device(&self, device: &Device) -> Result<()> {
        if *device.factory() != self.definition.factory {
            return Err(Error::WrongDevice { resource: format!("the effect {}", self.name()) });
        }
        Ok(())
    }

    fn drop_stale_plans(&mut self) {
        for plan in &mut self.plans {
            plan.is_ready &= !plan.resolved.inputs.iter().any(|&input| self.values.is_changed(input));
        }
    }

    #[inline]
    fn ready_plan(&mut self, plans: Range<usize>, pass: u32, device: &mut Device) -> Result<usize> {
        let passes = plans.len() as u32;
        if pass >= passes {
            let technique = self.description().techniques()[self.technique].name.clone();
            return Err(Error::NoSuchPass { effect: self.name(), technique, pass, passes });
        }
        let index = plans.start + pass as usize;
        self.make_ready(index, device).map(|()| index)
    }

    #[inline]
    fn make_ready(&mut self, index: usize, device: &mut Device) -> Result<()> {
        if self.plans[index].is_ready { Ok(()) } else { self.rebuild(index, device) }
    }

    #[cold]
    fn rebuild(&mut self, index: usize, device: &mut Device) -> Result<()> {
        let plan = &mut self.plans[index];
        let outcome = plan.build(&self.definition, &self.values, device);
        self.inputs = plan.resolved.inputs.iter().fold(self.inputs, |bits, &input| bits | dirty_bit(input));
        // Another shader may bring states that `begin` did not know of.
        if let Some(Scope { saved: Some(saved), .. }) = self.scope {
            plan.save_unsaved(saved, device);
        }
        outcome
    }

    #[inline]
    fn run(&mut self, index: usize, device: &mut Device) {
        self.active = index;
        device.set_marker(&self.plans[index].marker);
        self.plans[index].run(&mut self.values, &mut self.lighting, device);
    }

    /// A commit after a change to what expressions read, or to a parameter without a dirty bit of its own.
    #[inline(never)]
    fn commit_slowly(&mut self, device: &mut Device) {
        let had_failed = !self.plans[self.active].is_ready;
        self.drop_stale_plans();
        let mut outcome = self.check_device(device);
        if self.active != 0 {
            outcome = outcome.and_then(|()| self.make_ready(self.active, device));
            let (plan, values, lighting) = (&mut self.plans[self.active], &mut self.values, &mut self.lighting);
            match outcome {
                Ok(()) if had_failed => plan.run(values, lighting, device),
                Ok(()) => {
                    plan.run_triggered(|parameter, values| values.is_changed(parameter), values, lighting, device)
                }
                Err(_) => {}
            }
        }
        if let Err(error) = self.values.clean().and(outcome) {
            device.defer(error);
        }
    }
}
