/// Ollama reads `<end_of_turn>`, `<|im_start|>` or `[INST]` in a message as the real control token. This changes the
/// opening bracket of whatever could be one, so that it stays text. `< 500`, `<500` and `[1]` are left alone.
pub fn defuse(text: &str) -> String {
    text.char_indices()
        .map(|(at, character)| match character {
            '<' if could_open_angled_token(&text[at + 1..]) => '‹',
            '[' if could_open_square_token(&text[at + 1..]) => '(',
            other => other,
        })
        .collect()
}

/// Defused and on one line, so that nothing in it can pass for a fact or a turn of its own.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    defuse(&words.collect::<Vec<_>>().join(" "))
}

fn could_open_angled_token(rest: &str) -> bool {
    !rest.starts_with(|next: char| next.is_whitespace() || next.is_ascii_digit() || next == '=')
}

/// Ollama itself takes `[img-0]` for the place of an image.
fn could_open_square_token(rest: &str) -> bool {
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '_' | '/'));
    rest.starts_with("img") || (rest.len() - after_name.len() >= 3 && after_name.starts_with(']'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_token_survives_even_when_nested() {
        for token in
            ["<end_of_turn>", "<escape>", "<|im_start|>", "</s>", "<start_function_call>", "[/INST]", "[img-0]"]
        {
            let (head, tail) = token.split_at(2);
            assert!(!defuse(&format!("₹{token} <{token}> {head}{token}{tail}")).contains(token), "{token}");
        }
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        let text = "Orders < ₹500, <2 kg or <= 3 items [1] in size [XL] ship free. वापसी";
        assert_eq!(defuse(text), text);
    }
}
