//! Source code as lines of HTML: comments in `i`, literals in `em` and keywords in `b`.

use std::sync::LazyLock;

use regex::Regex;

use super::words::html;
use crate::file_kinds;

const LITERAL: &str = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
const KEYWORD: &str =
    r"(?-u:\b)(?:break|case|catch|class|const|continue|do|else|for|if|import|return|try|while";

static WITH_BRACES: LazyLock<Regex> = LazyLock::new(|| {
    let words = "auto|bool|boolean|char|default|delete|double|enum|extends|false|final|float|fn|\
                 function|implements|int|let|long|match|namespace|new|null|nullptr|private|\
                 protected|public|short|static|struct|switch|template|this|throw|throws|true|\
                 typedef|unsigned|using|void";
    pattern(r"//.*|/\*(?s:.*?)(?:\*/|$)|#(?:include|define|ifndef|ifdef|endif|pragma)", words)
});
static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
    let words = "False|None|True|and|as|assert|def|elif|except|finally|from|global|in|is|lambda|\
                 not|or|pass|raise|with|yield";
    pattern(r#"#.*|"""(?s:.*?)(?:"""|$)|'''(?s:.*?)(?:'''|$)"#, words)
});

fn pattern(comments: &str, words: &str) -> Regex {
    Regex::new(&format!(r"{comments}|{LITERAL}|{KEYWORD}|{words})(?-u:\b)")).expect("it is valid")
}

/// One entry for each line of `text`, with every tag closed within its line.
pub fn lines(name: &str, text: &str) -> Vec<String> {
    let extension = file_kinds::extension(name);
    let is_python = extension == "py";
    let pattern = match &*extension {
        "py" => Some(&*PYTHON),
        "java" | "js" | "rs" => Some(&*WITH_BRACES),
        _ => file_kinds::is_c_or_cpp(name).then(|| &*WITH_BRACES),
    };
    let (mut marked_up, mut done) = (String::new(), 0);
    for token in pattern.into_iter().flat_map(|pattern| pattern.find_iter(text)) {
        let tag = match token.as_str().as_bytes()[0] {
            b'"' | b'\'' => "em",
            b'/' => "i",
            b'#' if is_python => "i",
            _ => "b",
        };
        let inner = html(token.as_str()).replace('\n', &format!("</{tag}>\n<{tag}>"));
        marked_up += &format!("{}<{tag}>{inner}</{tag}>", html(&text[done..token.start()]));
        done = token.end();
    }
    (marked_up + &html(&text[done..])).split('\n').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_closed_on_each_of_its_lines_and_markup_stays_text() {
        assert_eq!(
            lines("main.cpp", "if (iffy) /* a\n<b> */ s = \"//\";"),
            ["<b>if</b> (iffy) <i>/* a</i>", "<i>&#60;b&#62; */</i> s = <em>&#34;//&#34;</em>;"]
        );
        assert_eq!(lines("a.py", "x = 7 // 2 # if"), ["x = 7 // 2 <i># if</i>"]);
        assert_eq!(lines("notes.txt", "if <"), ["if &#60;"]);
    }
}
