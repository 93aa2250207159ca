//! Rules as people type them. NOT binds tightest, then AND and difference, then OR.

use std::iter::Peekable;

use super::Formula;
use crate::{Result, fail};

/// This also bounds how deep a formula nests.
const MOST_TOKENS: usize = 300;

#[derive(Debug, Clone, PartialEq)]
enum Token {
    Name(String),
    Or,
    And,
    Minus,
    Not,
    Open,
    Close,
}

type Tokens = Peekable<std::vec::IntoIter<Token>>;

pub fn parse(text: &str) -> Result<Formula> {
    let mut tokens = tokens(text)?.into_iter().peekable();
    let formula = any(&mut tokens)?;
    match tokens.next() {
        None => Ok(formula),
        Some(Token::Close) => fail!("The rule closes a bracket that it did not open."),
        Some(_) => fail!("The rule needs AND or OR after {formula}."),
    }
}

/// A label as a rule must spell it: in double quotes if it could be read as anything but one name.
pub fn quote(label: &str) -> String {
    let plain = tokens(label).is_ok_and(|tokens| tokens == [Token::Name(label.into())]);
    if plain { label.into() } else { format!("\"{}\"", label.replace('"', "\"\"")) }
}

fn any(tokens: &mut Tokens) -> Result<Formula> {
    let mut formula = all(tokens)?;
    while tokens.next_if_eq(&Token::Or).is_some() {
        formula = formula | all(tokens)?;
    }
    Ok(formula)
}

fn all(tokens: &mut Tokens) -> Result<Formula> {
    let mut formula = operand(tokens)?;
    // "A NOT B" is a common way to write a difference.
    while let Some(operator) = tokens.next_if(|token| matches!(token, Token::And | Token::Minus | Token::Not)) {
        formula = formula & if operator == Token::And { operand(tokens)? } else { !operand(tokens)? };
    }
    Ok(formula)
}

fn operand(tokens: &mut Tokens) -> Result<Formula> {
    match tokens.next() {
        Some(Token::Name(label)) => Ok(Formula::Feature(label)),
        Some(Token::Not | Token::Minus) => Ok(!operand(tokens)?),
        Some(Token::Open) => {
            let inner = any(tokens)?;
            if tokens.next() != Some(Token::Close) {
                fail!("The rule opens a bracket that it does not close.");
            }
            Ok(inner)
        }
        Some(_) => fail!("The rule has an operator where a feature should be."),
        None => fail!("The rule ends where a feature should follow."),
    }
}

fn symbol(letter: char) -> Option<Token> {
    match letter {
        '∪' | '|' => Some(Token::Or),
        '∩' | '&' => Some(Token::And),
        '−' | '–' | '∖' => Some(Token::Minus),
        '¬' | '!' => Some(Token::Not),
        '(' => Some(Token::Open),
        ')' => Some(Token::Close),
        _ => None,
    }
}

fn keyword(word: &str) -> Option<Token> {
    match word.to_ascii_lowercase().as_str() {
        "or" => Some(Token::Or),
        "and" | "but" => Some(Token::And),
        "not" => Some(Token::Not),
        "-" => Some(Token::Minus),
        _ => None,
    }
}

fn tokens(text: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let in_name = matches!(tokens.last(), Some(Token::Name(_)));
        let (token, length) = match (first, symbol(first)) {
            ('"', _) => quoted(rest)?,
            // No bracket can open after a name, so this one is part of it, as in "BRAF (673)".
            ('(', _) | ('{', _) if in_name => {
                let Some(end) = rest.find(if first == '(' { ')' } else { '}' }) else {
                    fail!("The rule opens a bracket that it does not close.");
                };
                (Token::Name(rest[..=end].into()), end + 1)
            }
            (_, Some(token)) => (token, first.len_utf8()),
            _ => {
                let end = rest.find(|letter: char| letter.is_whitespace() || symbol(letter).is_some());
                let word = &rest[..end.unwrap_or(rest.len())];
                (keyword(word).unwrap_or_else(|| Token::Name(word.into())), word.len())
            }
        };
        match (tokens.last_mut(), token) {
            (Some(Token::Name(name)), Token::Name(more)) => name.extend([" ", &more]),
            (Some(Token::Or), Token::Or) | (Some(Token::And), Token::And) if symbol(first).is_some() => {}
            (_, token) => tokens.push(token),
        }
        if tokens.len() > MOST_TOKENS {
            fail!("The rule is too long: it may have {MOST_TOKENS} features, operators and brackets in all.");
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// A name in double quotes, in which a quote is doubled, and the length of it all.
fn quoted(text: &str) -> Result<(Token, usize)> {
    let mut end = 1;
    while let Some(next) = text[end..].find('"') {
        end += next + 1;
        if !text[end..].starts_with('"') {
            return Ok((Token::Name(text[1..end - 1].replace("\"\"", "\"")), end));
        }
        end += 1;
    }
    fail!("The rule opens a quote that it does not close.")
}
