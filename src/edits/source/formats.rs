//! The formats of `scanf` and `printf`, against their arguments.

use std::ops::Range;

use super::proposal::Proposal;
use super::template::CONVERSION;
use super::variables::Variables;
use crate::model::Slip;
use crate::syntax::Node;

/// Its place in the format, and its argument.
type Conversion<'a> = (Range<usize>, Node<'a>);

/// With the call's format.
fn conversions(call: Node<'_>) -> Option<(Node<'_>, Vec<Conversion<'_>>)> {
    call.callee().filter(|it| it.ends_with("scanf") || it.ends_with("printf"))?;
    let mut arguments = call.arguments().into_iter();
    let format = arguments.find(|it| it.is("string_literal"))?;
    let found = CONVERSION.find_iter(format.text()).filter(|it| it.as_str() != "%%");
    Some((format, found.map(|it| it.range()).zip(arguments).collect()))
}

/// The format with `conversion` for each chosen argument that had `%d`.
pub fn with_conversion(
    call: Node,
    is_chosen: impl Fn(Node) -> bool,
    conversion: &str,
) -> Option<(Range<usize>, String)> {
    let (format, pairs) = conversions(call)?;
    let mut text = format.text().to_owned();
    for (place, _) in pairs.into_iter().rev().filter(|(_, argument)| is_chosen(*argument)) {
        if text[place.clone()].ends_with(['d', 'i']) {
            let flags = text[place.clone()].trim_end_matches(char::is_alphabetic).len();
            text.replace_range(place.start + flags..place.end, conversion);
        }
    }
    (text != format.text()).then(|| (format.bytes(), text))
}

pub fn proposals(variables: &Variables, call: Node) -> Vec<Proposal> {
    let Some((format, pairs)) = conversions(call) else { return Vec::new() };
    let reads = call.callee().is_some_and(|it| it.ends_with("scanf"));
    let slip = if reads { Slip::InputFormat } else { Slip::Placeholder };
    let (mut found, mut fitting) = (Vec::new(), format.text().to_owned());
    for (place, argument) in pairs.iter().rev() {
        let name = argument.subtree().find(|it| it.is("identifier"));
        let variable = name.and_then(|it| variables.named(it)).filter(|it| it.holds_numbers());
        let Some(variable) = variable else { continue };
        let written = &format.text()[place.clone()];
        let is_fraction =
            if reads { variable.holds_fractions() } else { variables.has_fraction(*argument) };
        let letters = match (is_fraction, variable.type_name()) {
            _ if written.ends_with(['s', 'c']) => continue,
            (false, "char") if variable.depth == 0 && written.ends_with('d') => "c",
            (true, "double") if reads => "lf",
            (true, _) if reads || written.ends_with(['d', 'i']) => "f",
            (false, "int") if written.ends_with('f') => "d",
            (false, "long long") => "lld",
            _ => written.trim_start_matches(|it: char| !it.is_alphabetic()),
        };
        let flags = written.trim_end_matches(char::is_alphabetic).len();
        fitting.replace_range(place.start + flags..place.end, letters);
        if reads && argument.is("identifier") && variable.depth == 0 {
            let address = format!("&{}", argument.text());
            found.push(Proposal::replacing(slip, 0, *argument, address).alike("an address"));
        }
    }
    found
        .push(Proposal::replacing(slip, 0, format, fitting).alike(format!("a conversion {reads}")));
    if reads {
        let bare =
            Vec::from_iter(CONVERSION.find_iter(format.text()).map(|it| it.as_str())).join(" ");
        if bare.replace(' ', "") != format.text().replace([' ', '"'], "") {
            found.push(Proposal::replacing(slip, 0, format, format!("\"{bare}\"")).alike("bare"));
        }
        if bare.starts_with("%c") {
            found.push(Proposal::replacing(slip, 1, format, format!("\" {bare}\"")));
        }
    }
    found
}
