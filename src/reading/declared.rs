//! The names that a program declares. All others are a library's.
//!
//! A declaration that is missed can only hide a copy. One that is imagined can make two programs
//! look alike, so whatever is doubtful is left out.

use std::collections::HashSet;

use super::statements::{Role, Source};

#[derive(Default)]
pub struct Declared<'a> {
    pub globals: HashSet<&'a str>,
    /// Each with its file and its scope.
    pub locals: HashSet<(usize, usize, &'a str)>,
    pub functions: HashSet<&'a str>,
    pub fields: HashSet<&'a str>,
    pub methods: HashSet<&'a str>,
    /// The program's own modules, packages and included files.
    pub modules: HashSet<&'a str>,
}

/// Where a token is.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The outermost function around it, or else its statement.
    pub scope: usize,
    pub is_in_body: bool,
    /// Its statement is a member of a type.
    pub is_member: bool,
}

/// One for each token.
pub fn places(source: &Source) -> Vec<Place> {
    let mut places = vec![Place::default(); source.tokens.len()];
    for (index, statement) in source.statements.iter().enumerate() {
        let parent = statement.parent.map(|parent| &source.statements[parent]);
        places[statement.head.clone()].fill(Place {
            scope: statement.function.unwrap_or(index),
            is_in_body: parent.is_some_and(|parent| parent.function.is_some()),
            is_member: parent.is_some_and(|parent| parent.role == Role::Type),
        });
    }
    places
}

/// Notes the declarations of one file.
pub struct Notes<'a, 'b> {
    pub declared: &'b mut Declared<'a>,
    pub source: &'b Source<'a>,
    pub places: &'b [Place],
    pub file: usize,
}

impl Notes<'_, '_> {
    /// A name that belongs to the function, the type or the file that it stands in.
    pub fn declare(&mut self, at: usize) {
        let (name, place) = (self.source.text(at), self.places[at]);
        let is_function = self.source.text(at + 1) == "(";
        if is_function {
            self.declared.functions.insert(name);
        }
        match place {
            Place { is_member: true, .. } if is_function => self.declared.methods.insert(name),
            Place { is_member: true, .. } => self.declared.fields.insert(name),
            Place { is_in_body: true, .. } => return self.declare_local(at),
            _ => false,
        };
        self.declared.globals.insert(name);
    }

    /// Of a record in Java, which gives it a field and a method.
    pub fn declare_component(&mut self, at: usize) {
        self.declared.fields.insert(self.source.text(at));
        self.declared.methods.insert(self.source.text(at));
        self.declare_global(at);
    }

    pub fn declare_local(&mut self, at: usize) {
        self.declared.locals.insert((self.file, self.places[at].scope, self.source.text(at)));
    }

    pub fn declare_global(&mut self, at: usize) {
        self.declared.globals.insert(self.source.text(at));
    }
}
