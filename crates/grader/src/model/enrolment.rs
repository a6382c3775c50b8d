//! Tells which people of a roster a submission belongs to.

use std::collections::{BTreeSet, HashMap};
use std::slice;

use super::names::{joined, key, words};
use super::{Person, Roster, Sender, Site};

/// A shorter alias, such as the number of a row, may be part of a folder's name by chance.
const MIN_ALIAS_IN_A_NAME: usize = 4;

/// People are given by their positions in `Roster::people`.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Person(usize),
    /// The only person whom the submission's name fits in part.
    Likely(usize),
    /// The person has the submission's id, under another name. Canvas does so for a group, and
    /// does not say who else is in it.
    Delegate(usize),
    Group(Vec<usize>),
    /// The submission fits all of these equally well.
    OneOf(Vec<usize>),
    /// The id is from the roster's own site, and these people have the name but another id.
    Namesake(Vec<usize>),
    /// The id is from the roster's own site, and nobody has it: the student has left the course.
    Stranger,
    /// The name fits nobody, and yet it may be anyone's.
    Unknown,
}

impl Owner {
    /// Whether the submission's grade goes to its `positions`.
    pub fn is_certain(&self) -> bool {
        matches!(
            self,
            Self::Person(_) | Self::Likely(_) | Self::Delegate(_) | Self::Group(_)
        )
    }

    /// The people whom the submission belongs to, or may belong to.
    pub fn positions(&self) -> &[usize] {
        match self {
            Self::Person(one) | Self::Likely(one) | Self::Delegate(one) => slice::from_ref(one),
            Self::Group(all) | Self::OneOf(all) | Self::Namesake(all) => all,
            Self::Stranger | Self::Unknown => &[],
        }
    }
}

pub struct Enrolment<'a> {
    roster: &'a Roster,
    /// The people with each id, by each spelling of their names and aliases, by each word of
    /// their names, and in each group.
    by_id: Index,
    by_spelling: Index,
    by_word: Index,
    by_group: Index,
}

#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn add(&mut self, keys: impl IntoIterator<Item = String>, person: usize) {
        for key in keys.into_iter().filter(|key| !key.is_empty()) {
            self.0.entry(key).or_default().insert(person);
        }
    }

    fn find(&self, keys: impl IntoIterator<Item = String>) -> Vec<usize> {
        let people = keys.into_iter().filter_map(|key| self.0.get(&key));
        Vec::from_iter(BTreeSet::from_iter(people.flatten().copied()))
    }
}

impl<'a> Enrolment<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let [mut by_id, mut by_spelling, mut by_word, mut by_group] =
            [(); 4].map(|()| Index::default());
        for (index, person) in roster.people.iter().enumerate() {
            by_id.add([person.id.clone()], index);
            by_spelling.add(spellings(&person.name), index);
            by_spelling.add(aliases(person).map(|alias| key(alias)), index);
            by_word.add(words(&person.name), index);
            by_group.add(person.groups.iter().map(|group| key(group)), index);
        }
        Self {
            roster,
            by_id,
            by_spelling,
            by_word,
            by_group,
        }
    }

    pub fn people(&self, owner: &Owner) -> impl Iterator<Item = &'a Person> + use<'a> {
        let (people, positions) = (&self.roster.people, owner.positions().to_vec());
        positions.into_iter().map(move |index| &people[index])
    }

    pub fn owner(&self, sender: &Sender) -> Owner {
        let site = sender.id.as_ref().map(|(site, _)| *site);
        let is_same_site = site.is_some() && site == self.roster.site;
        // A group's id, or an id from another system, may be a student's id by chance.
        let with_id = self.by_id.find([sender.id().to_owned()]);
        let group = self.by_group.find([key(&sender.name)]);
        match with_id[..] {
            [only] if self.is_named(only, &sender.name) && group.is_empty() => {
                return Owner::Person(only);
            }
            [only] if is_same_site && site == Some(Site::Canvas) => return Owner::Delegate(only),
            _ => {}
        }
        match (is_same_site, group.is_empty(), with_id.is_empty()) {
            (true, false, _) => Owner::Group(group),
            (true, true, true) => match self.by_spelling.find([key(&sender.name)]) {
                namesakes if namesakes.is_empty() => Owner::Stranger,
                namesakes => Owner::Namesake(namesakes),
            },
            (true, true, false) => Owner::Unknown,
            (false, ..) => self.by_name(&sender.name),
        }
    }

    /// Whether `name` is the person's, or has a word of it.
    fn is_named(&self, index: usize, name: &str) -> bool {
        let (person, given) = (&self.roster.people[index], words(name));
        let own = [&person.name].into_iter().chain(&person.aliases);
        // Older versions of Canvas drop the letters that have accents.
        let without_accents = key(&person.name.replace(|c: char| !c.is_ascii(), ""));
        let is_spelt = |spelling: String| joined(&given) == spelling;
        is_spelt(without_accents)
            || spellings(&person.name).any(is_spelt)
            || own.flat_map(|own| words(own)).any(|word| {
                !word.starts_with(|c: char| c.is_ascii_digit()) && given.contains(&word)
            })
    }

    fn by_name(&self, name: &str) -> Owner {
        let (people, given) = (&self.roster.people, words(name));
        let mut found = self.by_spelling.find([joined(&given)]);
        // Two names may differ only in their accents, or in the order of their words.
        let is_exact = |&index: &usize| people[index].name.to_lowercase() == name.to_lowercase();
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        if found.is_empty() {
            // A repository is named after the assignment and then the login.
            let ends = name.match_indices('-').map(|(at, _)| key(&name[at..]));
            found = self.with_alias(ends.collect());
        }
        match found[..] {
            [only] => return Owner::Person(only),
            [] => {}
            _ => return Owner::OneOf(found),
        }
        let runs = (1..=given.len()).flat_map(|length| given.windows(length).map(joined));
        found = self.with_alias(
            runs.filter(|run| run.len() >= MIN_ALIAS_IN_A_NAME)
                .collect(),
        );
        if found.is_empty() {
            found = self.by_word.find(given.clone());
            found.retain(|&index| {
                let own = words(&people[index].name);
                let is_within = |a: &[String], b: &[String]| a.iter().all(|word| b.contains(word));
                is_within(&given, &own) || is_within(&own, &given)
            });
        }
        match found[..] {
            [] => Owner::Unknown,
            [only] => Owner::Likely(only),
            _ => Owner::OneOf(found),
        }
    }

    fn with_alias(&self, keys: Vec<String>) -> Vec<usize> {
        let mut found = self.by_spelling.find(keys.clone());
        found.retain(|&index| {
            aliases(&self.roster.people[index]).any(|alias| keys.contains(&key(alias)))
        });
        found
    }
}

fn aliases(person: &Person) -> impl Iterator<Item = &String> {
    person.aliases.iter().chain([&person.id])
}

/// The keys of `name` with each of its words in front, since sites differ in where the surname goes.
fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let mut words = words(name);
    (0..words.len()).map(move |_| {
        words.rotate_left(1);
        joined(&words)
    })
}

#[cfg(test)]
mod tests {
    use super::super::Diagnostic;
    use super::Owner::{Delegate, Group, Likely, Namesake, OneOf, Stranger, Unknown};
    use super::Site::{Canvas, Moodle};
    use super::*;

    #[test]
    fn a_submission_goes_to_one_person_or_is_in_doubt() {
        let person = |(name, id, alias, group): (&str, &str, &str, &str)| Person {
            row: 0,
            name: name.into(),
            id: id.into(),
            aliases: vec![alias.into()],
            groups: vec![group.into()],
        };
        let people = [
            ("Ana Pérez", "101", "anap", "Team 1"),
            ("Ana Ruiz Gil", "102", "ar7", "Team 1"),
            ("Bo Li", "103", "b-li", "Team 2"),
            ("Bo Li", "104", "Participant 104", "Team 2"),
        ];
        let one = Owner::Person;
        for (site, name, id, owner) in [
            (None, "ANA_PEREZ", None, one(0)),
            (None, "Ruiz Gil, Ana", None, one(1)),
            (None, "perezana", Some((Canvas, "7")), one(0)),
            (None, "Ana Pérez", Some((Moodle, "103")), one(0)),
            (None, "hw1-ar7", None, one(1)),
            (None, "lab-2-b-li", None, one(2)),
            (None, "104", None, one(3)),
            (None, "ruiz", None, Likely(1)),
            (None, "anap_final", None, Likely(0)),
            (None, "Ana Perez hw 102", None, Likely(0)),
            (None, "ana", None, OneOf(vec![0, 1])),
            (None, "Bo Li", None, OneOf(vec![2, 3])),
            (None, "Ana Soto", None, Unknown),
            (None, "---", None, Unknown),
            (Some(Moodle), "Bo Li", Some((Moodle, "104")), one(3)),
            (Some(Moodle), "Participant", Some((Moodle, "104")), one(3)),
            (Some(Moodle), "Team 2-Bo Li", Some((Moodle, "103")), one(2)),
            (
                Some(Moodle),
                "Team 1",
                Some((Moodle, "103")),
                Group(vec![0, 1]),
            ),
            (Some(Moodle), "Ana Soto", Some((Moodle, "9")), Stranger),
            (
                Some(Moodle),
                "Ana Pérez",
                Some((Moodle, "9")),
                Namesake(vec![0]),
            ),
            (Some(Moodle), "Cy Doe", Some((Moodle, "101")), Unknown),
            (Some(Canvas), "prezana", Some((Canvas, "101")), Delegate(0)),
            (Some(Canvas), "anaprez", Some((Canvas, "101")), one(0)),
            (Some(Canvas), "perezana", Some((Canvas, "101")), one(0)),
        ] {
            let roster = Roster {
                path: "roster.csv".into(),
                site,
                rows: Vec::new(),
                people: people.map(person).into(),
                columns: Err(Diagnostic::new("unused")),
            };
            let sender = Sender {
                name: name.into(),
                id: id.map(|(site, id)| (site, id.into())),
                ..Sender::default()
            };
            assert_eq!(Enrolment::new(&roster).owner(&sender), owner, "{name}");
        }
    }
}
