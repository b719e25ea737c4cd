//! Solutions made to a strength: afresh, or by adding to what a vessel holds.

use labwright_world::reagent::Dosed;

use super::figures::{Size, figure, volume};
use super::goal;
use super::item::{Item, core};
use super::need::{Need, need};
use super::plan::{Fill, Origin, Plan, Portion, free_vessels, named, say};
use super::request::{Request, Verb};
use super::terms::{Dilution, Stated};
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::grammar::lexicon::has;
use crate::grammar::naming::PRODUCTS;
use crate::grammar::strength::{Basis, Strength};
use crate::ground::{Draft, Id};
use crate::text::{Token, quote};

pub(super) fn no_volume(span: Span) -> Fault {
    let hint = "say how much is to be made, like `100 mL of` or `in a final volume of 100 mL`";
    span.fault(Code::MissingAmount, "the amounts cannot be calculated, as no volume is given", hint)
}

/// One thing that goes in: a stated amount of it, what each millilitre needs, or both.
pub(super) struct Solute {
    pub item: Item,
    pub need: Option<Need>,
    /// It is what this vessel holds.
    pub vessel: Option<Id>,
}

impl Solute {
    pub(super) fn new(draft: &Draft, item: Item) -> Outcome<Self> {
        let need = item
            .target
            .as_ref()
            .filter(|_| item.dose.is_none())
            .map(|target| need(draft, &item, target));
        if need.is_none() && item.dose.is_none() {
            let message =
                format!("there is no way to know how much of “{}” is meant", item.words());
            return Err(item.span.fault(
                Code::MissingAmount,
                message,
                "give its amount, or its final concentration",
            ));
        }
        Ok(Self { need: need.transpose()?, item, vessel: None })
    }

    pub fn diluted(item: Item, dilution: &Dilution) -> Self {
        let working = format!("1 part in {} (“{}”)", figure(dilution.factor), dilution.words);
        let need =
            Need { per_ml: Size::Ml(dilution.factor.recip()), source: named(&item), working };
        Self { item, need: Some(need), vessel: None }
    }

    /// The part of the final volume that it takes, if that is to be calculated.
    pub(super) fn share(&self) -> f64 {
        self.need.as_ref().filter(|_| self.item.dose.is_none()).map_or(0.0, |own| own.per_ml.ml())
    }

    pub(super) fn portion(&self, draft: &mut Draft, ml: f64) -> Portion {
        let span = if self.item.span.line == 0 { draft.span } else { self.item.span };
        let (size, name) = match (self.item.size(), &self.need) {
            (None, Some(need)) => {
                let size = need.per_ml.times(ml);
                let name = self
                    .vessel
                    .map_or(need.source.clone(), |id| format!("what the {} holds", draft.name(id)));
                draft.assume(format!(
                    "Calculated for {}: {} gives {size} of {name}.",
                    volume(ml),
                    need.working
                ));
                (size, need.source.clone())
            }
            (size, _) => (size.unwrap_or(Size::Ml(0.0)), named(&self.item)),
        };
        Portion { size, from: self.vessel.map_or(Origin::Named(name), Origin::Vessel), span }
    }
}

/// What `item` is to be measured out from: the stock that the step names for it, or else itself.
fn with_stock(item: Item, stocks: &[Item], is_only: bool) -> Item {
    let is_its = |own: &&Item| own.is_akin(&item) || (is_only && stocks.len() == 1);
    let Some(stock) = stocks.iter().find(is_its) else {
        let is_form = |own: &Token| {
            item.strength.is_none()
                && item.target.is_some()
                && core(std::slice::from_ref(own)).is_empty()
        };
        let name = item.name.iter().filter(|own| !is_form(own)).cloned().collect();
        return Item { name, ..item };
    };
    let mut name = stock.name.clone();
    let is_form =
        |word: &&str| word.ends_with("hydrate") || has("anhydrous|salt|base|free|acid", word);
    if core(&stock.name).iter().all(is_form) {
        let own = item.name.iter().filter(|own| !core(std::slice::from_ref(own)).is_empty());
        name = own.chain(&name).map(|own| Token { spaced: true, ..own.clone() }).collect();
    }
    let grams_per_mol = stock.grams_per_mol.or(item.grams_per_mol);
    let ph = stock.ph.or(item.ph.filter(|_| stock.strength.is_some() && !is_only));
    Item { name, target: item.target, grams_per_mol, ph, ..stock.clone() }
}

/// "Prepare 100 mL of 0.5 M NaCl".
pub(super) fn prepare(draft: &mut Draft, request: &Request) -> Outcome {
    let mut request = request.clone();
    if let Some(goal) = draft.recipe.goal.clone() {
        let is_unsaid = goal::solutes(&request).is_empty();
        let is_it = request
            .product
            .as_ref()
            .zip(goal.product.as_ref())
            .is_none_or(|(own, aim)| own.is_nameless() || own.is_akin(aim));
        if is_it {
            request.volume = request.volume.or(goal
                .volume
                .filter(|_| request.solvent.as_ref().is_none_or(|own| own.dose.is_none())));
        }
        match (&mut request.product, goal.product) {
            (own, aim) if is_it && is_unsaid => {
                (*own, request.contents, request.target) = (aim, goal.contents, goal.target);
                request.solvent = request.solvent.or(goal.solvent.filter(|own| own.dose.is_none()));
            }
            (Some(own), Some(aim))
                if own.is_nameless()
                    && request.stocks.iter().all(Item::is_nameless)
                    && request.contents.is_empty() =>
            {
                own.name = aim.name
            }
            _ => {}
        }
    }
    // "DTT (FW 154.25): make 5 mL at 1 M".
    let unnamed = request.product.as_mut().filter(|own| own.name.is_empty());
    let titled = draft.recipe.title().filter(|own| own.strength.is_none() && !own.says(PRODUCTS));
    if let Some((own, title)) =
        unnamed.zip(titled).filter(|_| request.stocks.is_empty() && request.contents.is_empty())
    {
        (own.name, own.grams_per_mol) = (title.name.clone(), title.grams_per_mol);
    }
    let product = request.product.clone().unwrap_or_default();
    let mut wanted = goal::solutes(&request);
    let is_base = |own: &Item| {
        own.target.as_ref().is_some_and(|own| own.value == Strength::Fold(1.0))
            && own.stock.is_none()
            && !request.stocks.iter().any(|stock| stock.is_akin(own))
    };
    // In "1X PBS with 0.1% Tween" and "LB with ampicillin", the rest of it is the first.
    let is_known =
        draft.catalogue.look_up(&quote(&product.name), Dosed::ByVolume).known_as.is_some();
    let is_added_to =
        request.is_supplemented || request.contents.len() == 1 || !product.says("buffer");
    if request.solvent.is_none()
        && !request.contents.is_empty()
        && (wanted.first().is_some_and(is_base) || (product.strength.is_none() && is_known))
        && is_added_to
    {
        wanted.retain(|own| own.span != product.span);
        request.solvent = Some(product.clone());
    }
    if product.is_water() && wanted.is_empty() {
        return make(draft, &Request { solvent: Some(product), ..request }, &[], None);
    }
    let is_abridged = product.recipe.len() == 1
        && request.solvent.is_none()
        && !product.is_nameless()
        && !product.is_akin(&product.recipe[0]);
    if wanted.is_empty() || is_abridged {
        let hint = "give its strength, like `0.5 M NaCl`, or write the steps that make it";
        return Err(request.span.fault(
            Code::MissingAmount,
            "this does not say what goes into it",
            hint,
        ));
    }
    if let (Some(Size::Grams(grams)), [only]) = (product.size(), &wanted[..]) {
        return by_mass(draft, &request, only, grams);
    }
    let is_only = wanted.len() == 1;
    let is_weighed = |draft: &Draft, own: &Item| {
        own.ph.is_some()
            && own.target.as_ref().is_some_and(|target| {
                need(draft, own, target).is_ok_and(|need| need.per_ml.ml() == 0.0)
            })
    };
    let mut strengths: Vec<Option<Stated>> =
        product.other_strengths.iter().cloned().map(Some).collect();
    strengths.push(None);
    let vessels = request.vessel.as_ref().map(|own| free_vessels(draft, Some(own))).transpose()?;
    if vessels.as_ref().is_some_and(|own| own.len() != strengths.len() && strengths.len() > 1)
        || (strengths.len() > 1 && !is_only)
    {
        let message = "cannot tell which solution goes into which vessel";
        return Err(request.span.fault(
            Code::UnclearReference,
            message,
            "make one solution in each step",
        ));
    }
    for (at, strength) in strengths.into_iter().enumerate() {
        let mut sources: Vec<_> = wanted
            .iter()
            .map(|own| {
                with_stock(Item { is_definite: false, ..own.clone() }, &request.stocks, is_only)
            })
            .collect();
        if strength.is_some() {
            sources[0].target.clone_from(&strength);
        }
        let ph = request
            .ph
            .or(product.ph)
            .filter(|_| !is_only || sources[0].strength.is_none() && request.stocks.is_empty());
        let ph = ph.or(sources.iter().find(|own| is_weighed(draft, own)).and_then(|own| own.ph));
        let is_blank = sources[0].target.as_ref().is_some_and(|own| {
            own.words.trim_start_matches(['0', '.']).starts_with(|own: char| !own.is_ascii_digit())
        }) && !product.other_strengths.is_empty();
        let solutes = sources
            .into_iter()
            .filter(|_| !is_blank)
            .map(|own| Solute::new(draft, own))
            .collect::<Outcome<Vec<_>>>()?;
        let own = vessels.as_ref().map(|all| {
            if all.len() > 1 && product.other_strengths.is_empty() {
                all.clone()
            } else {
                all.get(at).into_iter().copied().collect()
            }
        });
        let made = Item {
            strength: strength.or(product.strength.clone()).or(request.target.clone()),
            ..product.clone()
        };
        make(draft, &Request { ph, product: Some(made), ..request.clone() }, &solutes, own)?;
    }
    Ok(())
}

/// "Prepare 200 g of 5% (w/w) salt solution".
fn by_mass(draft: &mut Draft, request: &Request, solute: &Item, grams: f64) -> Outcome {
    let Some(Strength::Percent(parts @ ..100.0, None | Some(Basis::MassInMass))) =
        solute.target.as_ref().map(|own| own.value)
    else {
        return Err(no_volume(request.span));
    };
    let (size, rest) =
        (Size::Grams(grams * parts / 100.0), Size::Grams(grams * (1.0 - parts / 100.0)));
    let solvent = request.solvent.as_ref().map_or("water".into(), named);
    draft.assume(format!(
        "Calculated: {}% by mass is {size} of {} and {rest} of {solvent}.",
        figure(parts),
        solute.substance()
    ));
    let portion = |size, name| Portion { size, from: Origin::Named(name), span: request.span };
    let portions = vec![portion(rest, solvent), portion(size, solute.substance())];
    let plan = Plan { span: request.span, portions, solvent: None, fill: Fill::None, ph: None };
    free_vessels(draft, request.vessel.as_ref())?
        .into_iter()
        .try_for_each(|id| plan.carry_out(draft, id))
}

/// Makes it in a vessel of its own.
pub(super) fn make(
    draft: &mut Draft,
    request: &Request,
    solutes: &[Solute],
    vessels: Option<Vec<Id>>,
) -> Outcome {
    let mark = request
        .vessel
        .as_ref()
        .filter(|own| own.noun == Some(crate::grammar::lexicon::VOLUMETRIC_FLASK));
    let stated = request.volume.or(mark.and_then(|own| own.description.capacity_ml));
    let solvent_ml = request.solvent.as_ref().and_then(Item::ml);
    let implied = solutes.iter().find_map(|own| {
        let (size, need) = (own.item.size()?, own.need.as_ref()?);
        let is_alike = std::mem::discriminant(&size) == std::mem::discriminant(&need.per_ml);
        is_alike.then(|| (size.value() / need.per_ml.value(), size, need))
    });
    let share: f64 = solutes.iter().map(Solute::share).sum();
    let given: f64 = solutes.iter().filter_map(|own| own.item.ml()).sum();
    let (ml, fill) = match (stated, solvent_ml, implied) {
        (Some(ml), None, _) => (ml, Fill::UpTo(ml)),
        (Some(ml), Some(solvent), _) if solvent < 0.97 * ml * (1.0 - share) - given => {
            (ml, Fill::UpTo(ml))
        }
        (Some(ml), Some(solvent), _) if share == 0.0 => (ml, Fill::Ml(solvent)),
        (_, Some(solvent), _) if share < 1.0 => {
            ((solvent + given) / (1.0 - share), Fill::Ml(solvent))
        }
        (_, _, Some((ml, size, need))) => {
            draft.assume(format!("Calculated: at {}, {size} makes {}.", need.working, volume(ml)));
            (ml, Fill::UpTo(ml))
        }
        _ if solutes.len() > 1
            && solutes.iter().all(|own| own.item.dose.is_some())
            && request.solvent.is_none() =>
        {
            (given, Fill::None)
        }
        _ => return Err(no_volume(request.span)),
    };
    let portions = solutes.iter().map(|own| own.portion(draft, ml)).collect();
    let plan = Plan {
        span: request.span,
        portions,
        solvent: request.solvent.clone(),
        fill,
        ph: request.ph,
    };
    let vessels = vessels.map_or_else(|| free_vessels(draft, request.vessel.as_ref()), Ok)?;
    vessels.into_iter().try_for_each(|id| plan.carry_out(draft, id))?;
    christen(draft, request, solutes);
    Ok(())
}

fn christen(draft: &mut Draft, request: &Request, solutes: &[Solute]) {
    let mut product = request.product.clone().unwrap_or_default();
    if let [only] = solutes {
        product.strength = product.strength.or(request.target.clone()).or(only.item.target.clone());
        if product.is_nameless() {
            let own =
                only.item.name.iter().filter(|own| !core(std::slice::from_ref(own)).is_empty());
            product.name =
                own.chain(&product.name).map(|own| Token { spaced: true, ..own.clone() }).collect();
        }
    }
    let diluted = if request.verb == Verb::Dilute { " diluted dilution working" } else { "" };
    draft.christen(&format!("{}{diluted} solution", product.words()));
    if product.strength.is_some() {
        draft.recipe.note_stock(product);
    }
    draft.recipe.measured.extend(solutes.iter().map(|own| own.item.clone()));
}

/// The objects of a step, each with the strength that the step or the goal gives it.
pub(super) fn aimed(draft: &Draft, request: &Request) -> Vec<Item> {
    let goal = draft.recipe.goal.as_ref().map(goal::solutes).unwrap_or_default();
    let said = goal::solutes(&Request {
        product: request.product.clone().or(Some(Item::default())),
        contents: Vec::new(),
        ..request.clone()
    });
    let items: Vec<_> = request.items.iter().filter(|own| !own.is_water()).collect();
    let open = items.iter().filter(|own| own.dose.is_none()).count();
    let aim = |item: &&Item| {
        let is_only =
            items.len() == 1 || (item.dose.is_none() && (open == 1 || request.target.is_some()));
        let is_its = |own: &&Item| {
            own.is_akin(item) || (is_only && (own.is_nameless() || item.is_nameless()))
        };
        let is_new = !draft.recipe.measured.iter().any(|own| own.is_akin(item));
        let aim = said.iter().find(is_its).or(said.first().filter(|_| is_only && said.len() == 1));
        let aim = aim.or(goal
            .iter()
            .find(is_its)
            .filter(|_| is_new && (goal.len() == 1 || !item.is_nameless())));
        let mut item = Item {
            target: item.target.clone().or(aim.and_then(|own| own.target.clone())),
            ..(*item).clone()
        };
        if let Some(aim) = aim {
            item.grams_per_mol = item.grams_per_mol.or(aim.grams_per_mol);
            if item.is_nameless() && (item.strength.is_some() || !item.is_definite) {
                item.name = with_stock(aim.clone(), std::slice::from_ref(&item), true).name;
            }
        }
        match request.stocks.is_empty() {
            true => item,
            false => Item { dose: item.dose.clone(), ..with_stock(item, &request.stocks, is_only) },
        }
    };
    items.iter().map(aim).collect()
}

/// "Dissolve NaCl in water to make 100 mL of a 1 M solution", "dissolve 1 g in water to 100 mg/mL".
pub(super) fn dissolve(draft: &mut Draft, request: &Request) -> Outcome {
    let mut request = request.clone();
    request.solvent = request.solvent.or(request.items.iter().find(|own| own.is_water()).cloned());
    let mut solutes = aimed(draft, &request)
        .into_iter()
        .map(|own| Solute::new(draft, own))
        .collect::<Outcome<Vec<_>>>()?;
    let has_solvent = request.solvent.as_ref().is_some_and(|own| own.dose.is_some());
    let is_strength_said = request.target.is_some() || request.product.is_some();
    if !has_solvent || solutes.iter().any(|own| own.item.dose.is_none()) {
        request.volume = request.volume.or(draft.recipe.batch().filter(|_| {
            !is_strength_said || solutes.iter().all(|own| own.item.dose.is_none()) && !has_solvent
        }));
    }
    if request.volume.is_none() && !has_solvent {
        for own in &mut solutes {
            own.need = own
                .item
                .target
                .as_ref()
                .map(|target| need(draft, &own.item, target))
                .transpose()?;
        }
    }
    make(draft, &request, &solutes, None)
}

/// "Dissolve it in water", of what has been weighed out for the batch.
pub(super) fn to_batch(draft: &mut Draft, request: &Request) -> Outcome {
    let ml = draft.recipe.batch().ok_or_else(|| no_volume(request.span))?;
    let solvent = request.solvent.as_ref().map_or("water".into(), named);
    // A later step may bring it to volume.
    let ml = if draft.recipe.later_level(&[]).is_some() { 0.8 * ml } else { ml };
    say(
        draft,
        &format!("Make it up to {} with {solvent}, and mix until dissolved", volume(ml)),
        request.span,
    );
    Ok(())
}
