//! Copies the derived types out of test programs, with the items that they need, into one program.
//!
//! Most are private to a function, so no other code can name them. Each file becomes a module, and
//! each block that declares a type becomes a block that hands the type to a trial.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{GenericParam, Item, ItemMacro, UseTree};

/// The parameters of the generic types that cannot take `i8`.
const INSTANCES: &[(&str, &str)] = &[
    ("Associated", "<std::ops::Range<i8>>"),
    ("Counts", "<std::hash::RandomState>"),
    ("Encoded", "<i64>"),
    ("Loaded", "<u64>"),
    ("ObjectArray", "<true>"),
];

/// The traits that a copied item may need in scope.
const TRAITS: &str = "use writable::{Input as _, Output as _, Readable as _, Writable as _, WritableComparable as _};";

pub struct Extracted {
    pub items: String,
    pub calls: String,
}

/// The items of a file or a block, and the blocks inside it.
#[derive(Default)]
struct Scope {
    items: Vec<Item>,
    blocks: Vec<Scope>,
}

impl Visit<'_> for Scope {
    fn visit_item(&mut self, item: &Item) {
        self.items.push(item.clone());
        if let Item::Fn(_) = item {
            visit::visit_item(self, item);
        }
    }

    fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
        self.items.extend(syn::parse2(statement.to_token_stream()));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let mut inner = Self::default();
        visit::visit_block(&mut inner, block);
        self.blocks.push(inner);
    }
}

struct File {
    path: PathBuf,
    scope: Scope,
    /// The names that the derived types lead to.
    needed: BTreeSet<String>,
}

/// The names in `tokens`, but for those of fields and methods.
fn mentions(tokens: TokenStream, found: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(tokens);
    let is = |at: Option<usize>, mark: char| matches!(at.and_then(|at| tokens.get(at)), Some(TokenTree::Punct(x)) if x.as_char() == mark);
    for (at, token) in tokens.iter().enumerate() {
        let is_field =
            is(Some(at + 1), ':') && !is(Some(at + 2), ':') || is(at.checked_sub(1), '.');
        match token {
            TokenTree::Group(group) => mentions(group.stream(), found),
            TokenTree::Ident(name) if !is_field => found.extend([name.to_string()]),
            _ => {}
        }
    }
}

/// What each `derive` that has `Writable` lists, anywhere in `tokens`.
fn derives(tokens: TokenStream) -> Vec<BTreeSet<String>> {
    let (mut found, mut follows_derive) = (Vec::new(), false);
    for token in tokens {
        match &token {
            TokenTree::Group(group) if follows_derive => {
                let mut listed = BTreeSet::new();
                mentions(group.stream(), &mut listed);
                found.extend(listed.contains("Writable").then_some(listed));
            }
            TokenTree::Group(group) => found.extend(derives(group.stream())),
            _ => {}
        }
        follows_derive = matches!(token, TokenTree::Ident(name) if name == "derive");
    }
    found
}

fn is_derived(item: &Item) -> bool {
    !matches!(item, Item::Fn(_)) && !derives(item.to_token_stream()).is_empty()
}

/// The name by which an item is needed. An `impl` is needed with its type.
fn name(item: &Item) -> Option<String> {
    let last = |path: &syn::Path| Some(path.segments.last()?.ident.to_string());
    Some(match item {
        Item::Struct(x) => x.ident.to_string(),
        Item::Enum(x) => x.ident.to_string(),
        Item::Type(x) => x.ident.to_string(),
        Item::Trait(x) => x.ident.to_string(),
        Item::Const(x) => x.ident.to_string(),
        Item::Static(x) => x.ident.to_string(),
        Item::Fn(x)
            if x.attrs.iter().all(|x| !x.path().is_ident("test")) && x.sig.ident != "main" =>
        {
            x.sig.ident.to_string()
        }
        Item::Mod(x) if x.content.is_some() => x.ident.to_string(),
        Item::Macro(ItemMacro {
            ident: Some(name), ..
        }) => name.to_string(),
        Item::Macro(call) => last(&call.mac.path)?,
        Item::Impl(x) => match (&*x.self_ty, x.trait_.as_ref().and_then(|x| last(&x.0))) {
            (_, Some(name)) if name == "Draw" => return None,
            (syn::Type::Path(ty), name) => last(&ty.path)
                .filter(|x| x.starts_with(char::is_uppercase))
                .or(name)?,
            _ => return None,
        },
        _ => return None,
    })
}

/// Each path that a `use` has, with the name that it gives. That of a glob is `*`.
fn imports(tree: &UseTree, mut path: Vec<String>) -> Vec<(Vec<String>, String)> {
    let (own, given) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return imports(&step.tree, path);
        }
        UseTree::Group(group) => {
            return group
                .items
                .iter()
                .flat_map(|x| imports(x, path.clone()))
                .collect();
        }
        UseTree::Name(x) if x.ident == "self" => return vec![(path.clone(), path.pop().unwrap())],
        UseTree::Name(x) => (x.ident.to_string(), x.ident.to_string()),
        UseTree::Rename(x) => (x.ident.to_string(), x.rename.to_string()),
        UseTree::Glob(_) => ("*".into(), "*".into()),
    };
    path.push(own);
    vec![(path, given)]
}

impl Scope {
    fn all(&self) -> Vec<&Item> {
        self.items
            .iter()
            .chain(self.blocks.iter().flat_map(Self::all))
            .collect()
    }

    fn imports(items: Vec<&Item>) -> Vec<(Vec<String>, String)> {
        let of_item = |item: &Item| match item {
            Item::Use(x) => imports(&x.tree, Vec::new()),
            _ => Vec::new(),
        };
        items.into_iter().flat_map(of_item).collect()
    }
}

impl File {
    fn is_kept(&self, item: &Item) -> bool {
        let is_needed = name(item).is_some_and(|name| self.needed.contains(&name));
        match item {
            // A macro is called only for the types that it makes.
            Item::Macro(ItemMacro { ident: None, .. }) => self.macro_derives(item).is_some(),
            _ => is_needed || is_derived(item),
        }
    }

    /// What the types that `call` makes derive, if it makes any.
    fn macro_derives(&self, call: &Item) -> Option<BTreeSet<String>> {
        let mut definitions = self.scope.all().into_iter();
        let definition = definitions
            .find(|x| matches!(x, Item::Macro(_)) && name(x) == name(call) && is_derived(x))?;
        derives(definition.to_token_stream()).pop()
    }

    /// The calls that hand the types of `item` to a trial, and how many derives they account for.
    fn calls(&self, item: &Item, module: &str, label: &str, calls: &mut String) -> usize {
        let mut call = |name: String, parameters: &str, derived: &BTreeSet<String>| {
            let role = if derived.contains("WritableComparable") {
                "key"
            } else {
                "value"
            };
            let label = format!("{label}: {name}");
            writeln!(
                calls,
                "trial.derived_{role}::<{module}{name}{parameters}>({label:?}, &[]);"
            )
            .unwrap();
        };
        let (attributes, generics) = match item {
            Item::Struct(x) if is_derived(item) => (&x.attrs, &x.generics),
            Item::Enum(x) if is_derived(item) => (&x.attrs, &x.generics),
            Item::Mod(x) => {
                let (module, items) = (
                    format!("{module}{}::", x.ident),
                    x.content.iter().flat_map(|x| &x.1),
                );
                return items
                    .map(|item| self.calls(item, &module, label, calls))
                    .sum();
            }
            Item::Macro(ItemMacro { ident: Some(_), .. }) => {
                return derives(item.to_token_stream()).len();
            }
            // A type's name starts the arguments, and each part of them after a semicolon.
            Item::Macro(x) => {
                let tokens =
                    Vec::from_iter(x.mac.tokens.clone().into_iter().map(|x| x.to_string()));
                for derived in self.macro_derives(item).iter() {
                    let names = tokens.split(|x| x == ";").filter_map(<[_]>::first);
                    names.for_each(|name| call(name.clone(), "", derived));
                }
                return 0;
            }
            _ => return 0,
        };
        let name = name(item).unwrap();
        let parameters = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(_) => "'static,",
            GenericParam::Type(_) => "i8,",
            GenericParam::Const(_) => "2,",
        });
        let instance = INSTANCES
            .iter()
            .find(|x| x.0 == name && !generics.params.is_empty());
        let parameters = instance.map_or(format!("<{}>", String::from_iter(parameters)), |x| {
            x.1.into()
        });
        // An enum whose tag is elsewhere is no Writable, and is tried in the type that has the tag.
        if !attributes
            .iter()
            .any(|x| x.to_token_stream().to_string().contains("tag = external"))
        {
            call(name, &parameters, &derives(item.to_token_stream())[0]);
        }
        1
    }
}

struct Workspace {
    files: Vec<File>,
}

impl Workspace {
    /// The file that defines `name`, for a path from the root of the program that `user` is in.
    fn find(&self, user: usize, path: &[String], name: &str) -> Option<usize> {
        let folders = self.files[user].path.ancestors();
        let program = folders.take_while(|x| !x.ends_with("tests")).last()?;
        let module = program.join(PathBuf::from_iter(&path[1..path.len() - 1]));
        let is_there = |file: &File| match path.len() {
            2 => file.path.starts_with(program),
            _ => file.path.with_extension("").starts_with(&module),
        };
        let defines = |item: &Item| {
            !matches!(item, Item::Impl(_)) && self::name(item).as_deref() == Some(name)
        };
        (0..self.files.len()).find(|&at| {
            at != user
                && is_there(&self.files[at])
                && self.files[at].scope.items.iter().any(defines)
        })
    }

    /// What the `use` items among `items` become. Those for other files are given as a file and a name.
    fn resolve(&self, user: usize, items: Vec<&Item>) -> (String, Vec<(usize, String)>) {
        let (file, mut text, mut elsewhere) = (&self.files[user], String::new(), Vec::new());
        let is_own = |name: &String| {
            file.scope
                .items
                .iter()
                .any(|x| self::name(x).as_ref() == Some(name))
        };
        for (path, given) in Scope::imports(items) {
            let is_local = matches!(&*path[0], "crate" | "super") && path[1] != "support";
            let names = match (&*given, is_local) {
                ("*", true) => Vec::from_iter(file.needed.iter().filter(|x| !is_own(x))),
                ("*", false) if path[0].starts_with("writable") => vec![&given],
                _ => Vec::from_iter(file.needed.get(&given)),
            };
            for name in names {
                let own = if given == "*" {
                    name
                } else {
                    &path[path.len() - 1]
                };
                if !is_local {
                    let alias = if given == "*" {
                        String::new()
                    } else {
                        format!(" as {name}")
                    };
                    writeln!(text, "use {}{alias};", path.join("::")).unwrap();
                } else if let Some(at) = self.find(user, &path, own) {
                    writeln!(text, "use crate::f{at}::{own} as {name};").unwrap();
                    elsewhere.push((at, own.clone()));
                }
            }
        }
        (text, elsewhere)
    }

    fn find_needs(&mut self) {
        let total = |files: &[File]| files.iter().map(|x| x.needed.len()).sum::<usize>();
        loop {
            let before = total(&self.files);
            for at in 0..self.files.len() {
                let (file, mut needed) = (&self.files[at], BTreeSet::new());
                let kept = file.scope.all().into_iter().filter(|x| file.is_kept(x));
                kept.for_each(|item| mentions(item.to_token_stream(), &mut needed));
                let elsewhere = self.resolve(at, file.scope.all()).1;
                self.files[at].needed.extend(needed);
                elsewhere
                    .into_iter()
                    .for_each(|(at, name)| self.files[at].needed.extend([name]));
            }
            if total(&self.files) == before {
                return;
            }
        }
    }

    /// A scope's items, and the calls for its types and those of its blocks.
    fn copy(&self, at: usize, scope: &Scope, label: &str, count: &mut usize) -> (String, String) {
        let (mut items, mut calls) = (
            self.resolve(at, scope.items.iter().collect()).0,
            String::new(),
        );
        for item in scope.items.iter().filter(|x| self.files[at].is_kept(x)) {
            let text = public(item).to_token_stream().to_string();
            // It needs a database, and has no part in the bytes.
            writeln!(items, "{}", text.replace("DBWritable ,", "")).unwrap();
            *count += self.files[at].calls(item, "", label, &mut calls);
        }
        for block in &scope.blocks {
            let (items, inner) = self.copy(at, block, label, count);
            if !inner.is_empty() {
                write!(calls, "{{\n{items}{inner}}}\n").unwrap();
            }
        }
        (items, calls)
    }
}

fn public(item: &Item) -> Item {
    let mut item = item.clone();
    match &mut item {
        Item::Struct(syn::ItemStruct { vis, .. })
        | Item::Enum(syn::ItemEnum { vis, .. })
        | Item::Const(syn::ItemConst { vis, .. })
        | Item::Fn(syn::ItemFn { vis, .. }) => *vis = syn::parse_quote!(pub),
        _ => {}
    }
    item
}

impl Extracted {
    pub fn of(root: &Path, sources: &[PathBuf]) -> Self {
        let (mut files, mut expected) = (Vec::new(), Vec::new());
        for path in sources {
            let parsed = syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap();
            let (mut scope, needed) = (Scope::default(), BTreeSet::new());
            scope.visit_file(&parsed);
            expected.push(derives(parsed.to_token_stream()).len());
            files.push(File {
                path: path.clone(),
                scope,
                needed,
            });
        }
        let mut workspace = Workspace { files };
        workspace.find_needs();

        let support = root.join("tests/support");
        let mut items = format!(
            "extern crate writable as hadoop; #[path = {support:?}] mod support {{ pub mod draw; }}\n"
        );
        let mut calls = String::new();
        for (at, file) in workspace
            .files
            .iter()
            .enumerate()
            .filter(|x| expected[x.0] > 0 || !x.1.needed.is_empty())
        {
            let (label, mut count) = (
                file.path.strip_prefix(root).unwrap().display().to_string(),
                0,
            );
            let (own, body) = workspace.copy(at, &file.scope, &label, &mut count);
            assert_eq!(
                count, expected[at],
                "{label} derives a type where it cannot be copied from"
            );
            let function = format!("pub fn add_to(trial: &mut crate::trial::Trial) {{\n{body}}}");
            writeln!(
                items,
                "// {label}\nmod f{at} {{\n{TRAITS}\n{own}{function}\n}}"
            )
            .unwrap();
            writeln!(calls, "f{at}::add_to(&mut trial);").unwrap();
        }
        Self { items, calls }
    }
}
