//! The general tier's attempts at one loop. Each gives up the loads or the checks that the last one could not guard.

use super::Planner;
use super::cells::Body;
use super::draft::{Draft, Setbacks};
use super::nest::Findings;
use crate::ir::EdgeId;
use crate::limits::fixed::plan::MOST_ATTEMPTS;
use crate::plan::{ObstacleKind, Reason};
use rustc_hash::FxHashSet;

impl Planner<'_> {
    pub(super) fn general_draft(
        &self,
        body: &Body,
        checks: &[EdgeId],
        findings: &mut Findings,
    ) -> Result<Option<Draft>, Reason> {
        let mut refused = FxHashSet::default();
        let mut removed = checks.to_vec();
        let mut freezes = false;
        for _ in 0..MOST_ATTEMPTS {
            if !self.options.claims && removed.is_empty() {
                return Ok(None);
            }
            let cells = self.guardable_cells(body, &mut refused, &mut findings.obstacles);
            let cells = cells.ok_or(Reason::TooManyAttempts)?;
            let has_nothing = checks.is_empty() && cells.list.is_empty() && !self.has_hidden_counter(body);
            if has_nothing && !self.options.wrapping {
                return Ok(None);
            }
            let model = self.model(body, &cells, &removed, freezes);
            let setbacks = match self.draft(body, &cells, &model, checks, &removed, &mut findings.barren) {
                _ if self.meter.work.is_pool_spent() => return Err(Reason::OutOfWork),
                Ok(draft) => return Ok(draft),
                Err(Setbacks::Unnamed) => return Err(Reason::Unnamed),
                Err(Setbacks::Guard) if !freezes => {
                    freezes = true;
                    continue;
                }
                Err(Setbacks::Guard) => {
                    let unsolved =
                        removed.iter().filter_map(|it| self.of_check(it.from, ObstacleKind::Unsolved, None));
                    findings.obstacles.extend(unsolved);
                    return Ok(None);
                }
                Err(Setbacks::Parts(setbacks)) => setbacks,
            };
            // A check that is put back may bound the access that a load has failed on.
            let has_check = setbacks.iter().any(|it| it.load.is_none());
            for obstacle in setbacks.into_iter().filter(|it| it.load.is_none() == has_check) {
                log::trace!(
                    "{}: {}",
                    self.function.name(),
                    obstacle.describe(|it| self.function.describe(it))
                );
                match obstacle.load.and_then(|load| cells.index_of(load)) {
                    Some(index) => refused.extend(&cells.list[index].loads),
                    None => removed.retain(|check| check.from != obstacle.block),
                }
                findings.obstacles.push(obstacle);
            }
        }
        Err(Reason::TooManyAttempts)
    }
}
