//! Which names belong to secrets. A name is split into words, and the words are judged by their stems.

use std::sync::LazyLock;

use crate::appearance::{is_opaque, looks_secret, may_be_password};

/// Stems that mean a secret anywhere in a name, even across two of its words. They are written without accents.
const STEMS: &str = "passw pasw pssw psswd passphras passfras passcod passkey passord pwd pswd pswrd pwrd pphrase \
    secret credential credencia kennw geheim zugangscode contrasen contrasegn motdepass motpass wachtw palavrapass \
    losenord salasana adgangskod kodeord jelszo slaptazod lozink matkhau katasandi \
    парол секрет κωδικ סיסמ 密码 密碼 密钥 口令 パスワード 暗証 비밀번호 암호";
/// Words that hold a stem by chance.
const LOOKALIKES: &[&str] = &["secretar", "secretion", "bypass", "compass"];
/// Short words for a secret. They count as a whole word, or joined to a system's name as in `ftppass` and `passdb`.
const SHORT_FORMS: &str = "pass passe pw pword psw pss pwr pin token tok sas pat jwt bearer authorization cookie cred creds \
    mdp senha clave haslo heslo geslo parola sifre sandi phpsessid jsessionid sessid otp totp psk hmac";
/// Words for a key. Most keys identify a row, so a key counts as a secret only if its name also names a system.
const KEYS: &str = "key keys schlussel schluessel cle clef chave chiave llave sleutel nyckel klucz signature";
/// What a login or a key may be for.
const SYSTEMS: &str = "api app access account admin auth oauth aes des rsa aws amazon azure bing blob cert client \
    consumer crypt crypto cipher decrypt decryption encrypt encryption enc ftp ftps sftp function google gpg pgp \
    license licence mail mailgun maps master openai private priv recovery security sendgrid service shared sign \
    signing slack smtp ssh ssl storage stripe subscription symmetric twilio vault webhook zip";
/// Words that give a following short form another meaning, as in `FirstPass`, `BoardingPass` and `PageToken`.
const OTHER_SENSES: &str = "by com sur over under tres encom multi first second third last next current loop test \
    single one final boarding season page paging continuation cancellation cancel sync delta skip public";
/// A name that ends with one of these says something about a secret and holds none.
const ABOUT: &str = "file filename path folder dir directory name url uri endpoint length len count counter id type \
    column col field table date time expiry expires expired expiration required policy prompt label message msg \
    subject changed valid flag format source mode method provider enabled status location index position delimiter \
    separator through thru fail rate fd";
/// These hint at a login, and make a secret of a value that could be a password.
const LOGINS: &str = "login logon signin auth authenticate authentication authenticator secure securestring encrypt \
    decrypt unlock unprotect salt phrase symmetric";
/// A number under a name with one of these measures something.
const QUANTITIES: &str = "timeout lifetime ttl age max maximum min minimum limit size attempts retries tries \
    ms milliseconds seconds minutes hours days year iterations port";

// Every name is compared with these two lists, so they are split only once.
static EACH_STEM: LazyLock<Vec<&str>> = LazyLock::new(|| STEMS.split(' ').collect());
static EACH_SHORT_FORM: LazyLock<Vec<&str>> = LazyLock::new(|| SHORT_FORMS.split(' ').collect());

/// Whether a variable, parameter, property or key of this name holds a secret: `User::SFTPPass`, `api_key`, `Kennwort`.
pub fn names_secret(name: &str) -> bool {
    let words = words(name);
    let is_about = match words.as_slice() {
        [.., link, _] if listed("for of", link) => false,
        [first, .., last] => listed(ABOUT, last) || listed("is has", first),
        _ => false,
    };
    !is_about && mentions_secret(&words)
}

/// Whether this value under this name is a secret, by the name, by the value's look, or by a hint from each.
pub fn holds_secret(name: &str, value: &str) -> bool {
    names_secret(name)
        || looks_secret(value)
        || hints_at_login(name) && may_be_password(value)
        || is_some_key(name) && is_opaque(value)
}

/// Whether the name often means something harmless, as `token` and `pass` do, so that what is assigned to it need not
/// be secret.
pub fn is_ambiguous(name: &str) -> bool {
    listed("token tok pass pin pat cookie cred creds", name)
}

/// Whether a number under this name is a measure, as under `PasswordTimeout`.
pub fn names_quantity(name: &str) -> bool {
    words(name).iter().any(|word| listed(QUANTITIES, word))
}

/// Whether the name has to do with secrets or with logging in, even if it holds no secret itself.
pub(crate) fn hints_at_login(name: &str) -> bool {
    let words = words(name);
    mentions_secret(&words) && !is_ambiguous(name) || words.iter().any(|word| listed(LOGINS, word))
}

/// Whether the name is that of a key of any kind.
pub(crate) fn is_some_key(name: &str) -> bool {
    words(name).last().is_some_and(|word| word.ends_with("key") || listed(KEYS, word))
}

/// Whether `word` is in a list that spaces divide, in any letter case.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

fn mentions_secret(words: &[String]) -> bool {
    let meant = words.iter().filter(|word| !LOOKALIKES.iter().any(|other| word.starts_with(other)));
    let joined: String = meant.map(String::as_str).collect();
    let has = |list: &str| words.iter().any(|word| listed(list, word));
    let is_run_together_key = |word: &String| word.strip_suffix("key").is_some_and(ends_with_system);
    EACH_STEM.iter().any(|stem| joined.contains(stem))
        || !has("public primary foreign host") && (has(KEYS) && has(SYSTEMS) || words.iter().any(is_run_together_key))
        || (0..words.len()).any(|at| is_short_form(&words[at], &words[..at]))
}

fn ends_with_system(letters: &str) -> bool {
    SYSTEMS.split(' ').any(|system| letters == system || system.len() > 2 && letters.ends_with(system))
}

fn is_short_form(word: &str, before: &[String]) -> bool {
    if EACH_SHORT_FORM.contains(&word) {
        let has_other_sense = |word: &String| listed(OTHER_SENSES, word);
        // `TestDbPass` is a password, where `TestPass` and `PublicKeyToken` are not.
        return !before.iter().rfind(|word| *word != "key").is_some_and(has_other_sense);
    }
    let is_system = |rest: &str| listed(SYSTEMS, rest) || listed("db sql ora user prod dev", rest);
    let is_owner = |rest: &str| !OTHER_SENSES.split(' ').any(|sense| rest.ends_with(sense));
    ["pass", "pw", "psw", "token", "senha", "mdp"].iter().any(|form| word.strip_suffix(form).is_some_and(is_owner))
        || EACH_SHORT_FORM.iter().any(|form| word.strip_prefix(form).or(word.strip_suffix(form)).is_some_and(is_system))
}

/// Splits a name into lower-case words without accents. `SFTPPass2_old` gives `sftp`, `pass` and `old`.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_acronym = letters.peek().is_some_and(|next| next.is_lowercase());
        let starts_word =
            !previous.is_alphabetic() || letter.is_uppercase() && (previous.is_lowercase() || ends_acronym);
        if letter.is_alphabetic() {
            let lower = letter.to_lowercase().map(without_accent);
            match words.last_mut() {
                Some(word) if !starts_word => word.extend(lower),
                _ => words.push(lower.collect()),
            }
        }
        previous = letter;
    }
    words
}

fn without_accent(letter: char) -> char {
    let mut plain = "áäåéèíñóöüłşšž".chars().zip("aaaeeinooulssz".chars());
    if letter.is_ascii() {
        letter
    } else {
        plain.find(|(accented, _)| *accented == letter).map_or(letter, |pair| pair.1)
    }
}
