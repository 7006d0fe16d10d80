//! Works out which of the student's functions a call can mean.

use super::declarator::{Declarator, Name};
use super::outline::{Function, Outline};
use super::types::Fit;
use crate::rules::source::graph::{CallCertainty, Targets};
use crate::syntax::Node;
use crate::text::is_among;

/// Names that beginners give their own functions, and that the standard library also has.
const LIBRARY_FUNCTIONS: &str = "abs copy count equal fill find getline max min move pow remove \
    replace reverse rotate round search sort sqrt swap to_string tolower toupper transform";
const LIBRARY_METHODS: &str = "append at back begin clear close compare contains count data empty \
    end erase fill find front get insert length open pop pop_back pop_front push push_back \
    push_front read remove reset resize reverse size sort str substr swap top write";

impl<'a> Outline<'a> {
    /// For `f(…)`, `a::f(…)` and `object.f(…)`.
    pub fn resolve(&self, callee: Node<'a>, arguments: &[Node<'a>]) -> Targets {
        if callee.is("field_expression") {
            let Some(name) = callee.field("field").and_then(Name::read) else { return Vec::new() };
            let class = name.qualifiers.last().copied().or_else(|| self.receiver(callee));
            return self.resolve_method(class, &name, arguments);
        }
        let Some(name) = Name::read(callee) else { return Vec::new() };
        let path = self.path_at(callee);
        let classes = if name.qualifiers.is_empty() { path } else { &name.qualifiers };
        if let Some(&class) =
            classes.iter().rfind(|class| !self.methods(class, name.last).is_empty())
        {
            return self.resolve_method(Some(class), &name, arguments);
        }
        let candidates = self.free_functions(&name, callee);
        let is_contested = name.qualifiers.is_empty() && is_among(LIBRARY_FUNCTIONS, name.last);
        self.choose(candidates, arguments, is_contested)
    }

    /// Those that `name` can mean at the place `at`, whatever the arguments.
    pub fn free_functions(&self, name: &Name<'a>, at: Node<'a>) -> Vec<usize> {
        let path = self.path_at(at);
        let mut found = self.named_where(name.last, |function| {
            self.class_of(function).is_none()
                && match name.qualifiers.as_slice() {
                    [""] => function.path.is_empty(),
                    ["", qualifiers @ ..] | qualifiers => function.path.ends_with(qualifiers),
                }
        });
        // The nearest enclosing namespace hides the others, and the same file comes first.
        let nearness = |&index: &usize| {
            let other = &self.functions[index].path;
            (path.starts_with(other) && !other.is_empty()).then_some(other.len())
        };
        let nearest = found.iter().map(nearness).max().flatten();
        found.retain(|index| nearness(index) == nearest);
        let unit = at.ancestors().last().unwrap_or(at);
        found.retain(|&index| {
            let node = self.functions[index].node;
            let is_in_header = node.says("inline") || self.functions_named(name.last).len() == 1;
            unit.contains(node) || !node.says("static") || is_in_header
        });
        let is_here = |&index: &usize| unit.contains(self.functions[index].node);
        let is_hiding =
            |index: &usize| is_here(index) && self.functions[*index].node.says("static");
        if found.iter().any(is_hiding) {
            found.retain(is_here);
        }
        found
    }

    pub fn resolve_method(
        &self,
        class: Option<&'a str>,
        name: &Name<'a>,
        arguments: &[Node<'a>],
    ) -> Targets {
        let Some(class) = class else {
            let methods = self.named_where(name.last, |it| self.class_of(it).is_some());
            let mut targets = self.choose(methods, arguments, false);
            if is_among(LIBRARY_METHODS, name.last) {
                targets.iter_mut().for_each(|target| target.1 = CallCertainty::Possible);
            }
            return targets;
        };
        let mut targets = self.choose(self.methods(class, name.last), arguments, false);
        if name.qualifiers.is_empty() {
            let overrides = self.named_where(name.last, |function| {
                let lineage =
                    self.class_of(function).map(|own| self.lineage(own)).unwrap_or_default();
                lineage.iter().skip(1).any(|base| *base == class)
                    && self.accepts(function, arguments.len())
            });
            targets.extend(overrides.into_iter().map(|index| (index, CallCertainty::Indirect)));
        }
        targets
    }

    /// Those of the class, or else of its nearest base that has any of that name.
    pub fn methods(&self, class: &'a str, name: &str) -> Vec<usize> {
        let of = |class| self.named_where(name, |it| self.class_of(it) == Some(class));
        self.lineage(class).into_iter().map(of).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn named_where(&self, name: &str, fits: impl Fn(&Function<'a>) -> bool) -> Vec<usize> {
        let named = self.functions_named(name).iter().copied();
        named.filter(|&index| fits(&self.functions[index])).collect()
    }

    /// Overload resolution. Where the library contests the name, only an exact match is sure.
    pub fn choose(
        &self,
        mut candidates: Vec<usize>,
        arguments: &[Node<'a>],
        is_contested: bool,
    ) -> Targets {
        candidates.retain(|&index| self.accepts(&self.functions[index], arguments.len()));
        if let ([only], false) = (candidates.as_slice(), is_contested) {
            return vec![(*only, CallCertainty::Sure)];
        }
        let mut ranked: Vec<_> =
            candidates.into_iter().map(|it| (it, self.fits(it, arguments))).collect();
        ranked.retain(|(_, fits)| !fits.contains(&Fit::No));
        let beats = |better: &[Fit], worse: &[Fit]| {
            let pairs = || better.iter().zip(worse);
            pairs().all(|(better, worse)| better == worse || *better == Fit::Exact)
                && pairs().any(|pair| pair == (&Fit::Exact, &Fit::Converted))
        };
        let best: Vec<_> = ranked
            .iter()
            .filter(|(_, fits)| !ranked.iter().any(|(_, other)| beats(other, fits)))
            .collect();
        match best.as_slice() {
            [(only, fits)] if !is_contested || self.outdoes_library(*only, fits) => {
                vec![(*only, CallCertainty::Sure)]
            }
            _ => best.iter().map(|(index, _)| (*index, CallCertainty::Possible)).collect(),
        }
    }

    /// An exact match wins. Besides, the library's algorithms start with two arguments of one type.
    fn outdoes_library(&self, function: usize, fits: &[Fit]) -> bool {
        let Function { name, parameters, .. } = &self.functions[function];
        let type_at = |position| parameters.get(position).map(|&it| self.parameter_type(it));
        let starts_otherwise = fits.first() == Some(&Fit::Exact) && type_at(0) != type_at(1);
        fits.iter().all(|fit| *fit == Fit::Exact) || (starts_otherwise && *name != "getline")
    }

    pub fn fits(&self, function: usize, arguments: &[Node<'a>]) -> Vec<Fit> {
        let pairs = arguments.iter().zip(&self.functions[function].parameters);
        pairs
            .map(|(&argument, &parameter)| self.fit(self.type_of(argument).as_ref(), parameter))
            .collect()
    }

    pub fn accepts(&self, function: &Function<'a>, count: usize) -> bool {
        let total = function.parameters.len();
        if count >= total {
            return count == total || function.is_variadic;
        }
        self.default_argument(function, count).is_some()
    }

    /// It may stand in the definition or in a prototype.
    pub fn default_argument(&self, function: &Function<'a>, position: usize) -> Option<Node<'a>> {
        let types = |it: &Function<'a>| -> Vec<_> {
            it.parameters.iter().map(|&parameter| self.parameter_type(parameter)).collect()
        };
        let prototypes = self.prototypes.iter().filter(|prototype| {
            prototype.name == function.name
                && prototype.path.last() == function.path.last()
                && types(prototype) == types(function)
        });
        let mut declared =
            prototypes.chain([function]).filter_map(|it| it.parameters.get(position));
        declared.find_map(|&parameter| {
            parameter.field("default_value").or_else(|| Declarator::all(parameter).pop()?.value)
        })
    }
}
