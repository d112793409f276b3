//! The words that stand in dates and above them. Month and day names come from locale data.

use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::definition::Role;
use crate::names::without_marks;

pub const MONTH_NAMES: &[&str] = pure_rust_locales::en_US::LC_TIME::MON;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Month(u8),
    Mark(Mark),
    /// The year before an era's first.
    Era(u16),
    Roman(u8),
    Ordinal(u8),
    Weekday,
    /// Joins two dates into a range.
    To,
    Filler,
}

/// A word that says what the number beside it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Year,
    FinancialYear,
    JapaneseYear,
    Half,
    Quarter,
    Month,
    Week,
    Day,
}

const MARKS: [(Mark, &str); 8] = [
    (Mark::Year, "年 년 暦年 y yr cy jj"),
    (Mark::FinancialYear, "fy"),
    (Mark::JapaneseYear, "年度"),
    (Mark::Half, "h s hy hj half sem semester semestre halbjahr"),
    (
        Mark::Quarter,
        "q qtr quarter t trim trimestre quartal k kv kvartal kwartaal 四半期 季度 분기",
    ),
    (Mark::Month, "m mm 月 월 月期 月分 月末"),
    (Mark::Week, "w wk week kw woche semaine semana"),
    (Mark::Day, "d 日 일"),
];
pub(super) const ERAS: [(&str, u16); 5] = [
    ("明治", 1867),
    ("大正", 1911),
    ("昭和", 1925),
    ("平成", 1988),
    ("令和", 2018),
];
const TO: &str = "to bis au through";
const FILLERS: &str = "of de del st nd rd th er re e eme o º ª 第 г года";

/// Lower case without accents, so that `Févr` and `FEVR` are one word.
fn key(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let letters = word.nfd().filter(|c| !is_combining_mark(*c));
    letters.flat_map(char::to_lowercase).collect()
}

macro_rules! locale_names {
    ($($locale:ident)*) => {[$({
        use pure_rust_locales::$locale::LC_TIME::{ABDAY, ABMON, ALT_MON, DAY, MON};
        ([MON, ABMON, ALT_MON.unwrap_or_default()], [DAY, ABDAY])
    }),*]};
}

static WORDS: LazyLock<HashMap<String, Word>> = LazyLock::new(|| {
    let mut words = HashMap::default();
    // The first meaning of a word stands, so the order here is that of trust.
    let mut learn = |text: &str, word| {
        words.entry(key(text.trim_end_matches('.'))).or_insert(word);
    };
    for (mark, texts) in MARKS {
        texts
            .split(' ')
            .for_each(|text| learn(text, Word::Mark(mark)));
    }
    ERAS.into_iter()
        .for_each(|(text, year)| learn(text, Word::Era(year)));
    (1..)
        .zip(["i", "ii", "iii", "iv"])
        .for_each(|(number, text)| learn(text, Word::Roman(number)));
    for (number, text) in (1..).zip(["first", "second", "third", "fourth"]) {
        learn(text, Word::Ordinal(number));
    }
    TO.split(' ').for_each(|text| learn(text, Word::To));
    FILLERS
        .split(' ')
        .for_each(|text| learn(text, Word::Filler));
    let locales = locale_names!(
        en_US de_DE de_AT fr_FR es_ES pt_PT it_IT nl_NL sv_SE da_DK nb_NO fi_FI pl_PL cs_CZ
        hu_HU ro_RO tr_TR id_ID el_GR ru_RU uk_UA
    );
    for names in locales.iter().flat_map(|(months, _)| months) {
        for (month, name) in (1..).zip(*names) {
            learn(name, Word::Month(month));
        }
    }
    learn("sept", Word::Month(9));
    learn("mrz", Word::Month(3));
    for name in locales.iter().flat_map(|(_, days)| days).copied().flatten() {
        if name.chars().count() > 1 {
            learn(name, Word::Weekday);
        }
    }
    words
});

pub(super) fn word(text: &str) -> Option<Word> {
    WORDS.get(&key(text)).copied()
}

/// The era that a letter stands for in a date such as `H31.4.30`.
pub(super) fn era_of_letter(letter: &str) -> Option<u16> {
    let at = ["M", "T", "S", "H", "R"]
        .iter()
        .position(|own| *own == letter)?;
    Some(ERAS[at].1)
}

pub fn month_named(text: &str) -> Option<u8> {
    match word(text)? {
        Word::Month(month) => Some(month),
        _ => None,
    }
}

pub fn is_weekday(text: &str) -> bool {
    word(text.trim()) == Some(Word::Weekday)
}

const HEADINGS: [(Role, &str); 7] = [
    (
        Role::Year,
        "y yr yyyy year years jahr annee an ano anno jaar ar aar rok vuosi год 年 西暦 年度 暦年 年份 년",
    ),
    (
        Role::Quarter,
        "q qtr quarter quartal trimestre kwartaal kvartal квартал 四半期 季度",
    ),
    (
        Role::Month,
        "m mm mo mon mth month monat mois mes mese maand manad maned miesiac mesic kuukausi \
         honap bulan месяц 月 月份 월",
    ),
    (
        Role::Week,
        "wk week woche kw semaine semana settimana vecka uge неделя 週",
    ),
    (Role::Day, "d dd day tag jour dia giorno dag день 日 일"),
    (
        Role::Time,
        "time hour hr uhrzeit stunde heure hora ora время 時刻 時間",
    ),
    (
        Role::Date,
        "date dates datetime timestamp period periode periodo datum fecha data dato zeit zeitraum \
         дата 日付 年月 年月日 日期 yyyymm yyyymmdd",
    ),
];

/// The part of a date that a heading announces: `Year`, `Monat`, `REF_DATE`, `Time period`.
pub fn role_of_heading(heading: &str) -> Option<Role> {
    let heading = key(without_marks(heading));
    let words: Vec<_> = heading.split(|c: char| !c.is_alphabetic()).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    // Short words such as `an` and `M` count only where they are the whole heading.
    let is_whole = words.len() == 1 && !heading.contains(|c: char| c.is_ascii_digit());
    // `3 Month` is a term.
    let is_term = heading.starts_with(|c: char| c.is_ascii_digit());
    let counts = |word: &str| is_whole || words.len() <= 3 && word.len() > 3 && !is_term;
    let names = |texts: &str| {
        let mut texts = texts.split_whitespace().filter(|text| counts(text));
        texts.any(|text| words.contains(&key(text).as_str()))
    };
    let role = HEADINGS.iter().rfind(|(_, texts)| names(texts));
    role.map(|(role, _)| *role)
}
