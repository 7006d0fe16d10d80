//! What a language's reader tells the rules. Nothing here depends on a grammar.

use super::graph::{CallCertainty, CallGraph};
use crate::model::{Place, Remark};
use crate::rules::Construct;
use crate::rules::language::SourceLanguage;

pub const NOT_UNDERSTOOD: &str = "the parser does not understand the code here";

pub trait Facts {
    fn language(&self) -> SourceLanguage;

    /// Where to report what is missing from the whole program.
    fn start(&self) -> Option<Place>;

    fn graph(&self) -> &CallGraph;

    /// By its index in the graph.
    fn function(&self, index: usize) -> Function;

    /// The functions that store or print the literal.
    fn writers(&self, literal: &str) -> Vec<usize>;

    /// Those that outlive a call, constants aside.
    fn lasting_variables(&self) -> Vec<LastingVariable>;

    fn classes(&self) -> Vec<Class>;

    /// `name` is as the instructor wrote it, such as `std::sort` or `math.sqrt`.
    fn calls(&self, name: &str) -> Vec<Use>;

    fn imports(&self, name: &str) -> Imports;

    /// Recursion is not among them, since the graph shows that.
    fn constructs(&self, construct: Construct) -> Vec<Site>;

    /// The code that could not be followed, where it could hide something of that kind.
    fn gaps(&self, topic: Topic) -> Vec<Remark>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic<'a> {
    Recursion,
    Variables,
    Classes,
    /// Calls of the function with this name, which has no qualifier.
    Calls(&'a str),
    Imports,
    Constructs,
}

/// A place in the code, with what decides whether it can run.
pub struct Site {
    pub place: Place,
    /// The function that holds it.
    pub owner: Option<usize>,
    /// It stands after a `return`, or under a condition that is always false.
    pub is_dead: bool,
}

impl Site {
    pub fn outside_functions(place: Place) -> Self {
        Self { place, owner: None, is_dead: false }
    }
}

pub struct Function {
    /// Such as "`sort`" or "a lambda".
    pub title: String,
    pub site: Site,
}

pub struct Use {
    pub site: Site,
    pub author: Author,
}

impl Use {
    pub fn of_library(site: Site) -> Self {
        Self { site, author: Author::Library }
    }
}

/// Who wrote the function or the module that is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Library,
    Student,
    StudentOrLibrary,
    /// It is a method of the right name, but perhaps of another type than the one asked for.
    UnknownType,
}

impl Author {
    /// From the surest link that a call has to one of the student's functions.
    pub fn from_own_link(link: Option<CallCertainty>) -> Self {
        match link {
            None => Self::Library,
            Some(CallCertainty::Possible) => Self::StudentOrLibrary,
            Some(_) => Self::Student,
        }
    }
}

pub struct Imports {
    /// In the language's own words, such as "include <cmath>".
    pub action: String,
    pub uses: Vec<Use>,
}

#[derive(Clone)]
pub struct LastingVariable {
    pub name: String,
    pub place: Place,
    pub kind: VariableKind,
}

#[derive(Clone)]
pub enum VariableKind {
    Global,
    /// Of the class with this name.
    StaticMember(String),
    StaticLocal,
    /// Its declaration can also be read as that of a function.
    GlobalOrFunction,
    /// A `global` statement names it.
    DeclaredGlobal,
    /// It belongs to the top level, and a function changes it at this place.
    ChangedGlobal,
    /// It belongs to the top level, and a function reads it at this place.
    ReadGlobal,
    /// It belongs to a class or a function itself, and is changed at this place.
    ChangedStatic,
    /// It is never seen to change, but is not named as a constant is.
    UnmarkedConstant,
    /// It is named as a constant is, but is set more than once.
    ResetConstant,
    /// It holds an object that all calls share, and that may change.
    SharedObject,
}

#[derive(Clone)]
pub struct Class {
    /// Such as "struct `Cell`".
    pub title: String,
    pub place: Place,
    /// Its objects have fields.
    pub has_data: bool,
    pub methods: Vec<Method>,
}

#[derive(Clone)]
pub struct Method {
    /// Its index in the graph.
    pub function: usize,
    /// A constructor, an operator or the like, which only a class can hold.
    pub is_special: bool,
    /// A plain getter or setter.
    pub is_accessor: bool,
    /// One statement at most, and no loop.
    pub is_small: bool,
}
