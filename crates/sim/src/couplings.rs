//! All that holds by anything but friction and gravity.

use labwright_world::Layout;

/// One sentence for each coupling on this bench, saying when it engages and lets go.
pub fn couplings(layout: &Layout) -> Vec<String> {
    let mut all = Vec::new();
    for object in &layout.objects {
        let (name, model) = (&object.name, &object.model);
        if model.thread().is_some() {
            all.push(format!(
                "The cap of the {name} joins its thread when it is set squarely on the neck, and \
                 comes off after one turn. The {name} cannot turn while it stands in a keyed holder \
                 or a rack."
            ));
        }
        if model.takes_tips() {
            all.push(format!(
                "A tip joins the {name} when the nozzle is pressed into it, and comes off when the \
                 shoulder is pressed onto the waste bin."
            ));
        }
    }
    all
}
