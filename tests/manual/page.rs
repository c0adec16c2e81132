//! The fenced blocks and the links of a Markdown page.

pub struct Block {
    pub line_number: usize,
    /// The words after the opening fence.
    words: Vec<String>,
    pub text: String,
}

impl Block {
    pub fn language(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// The rest of the word that starts with `prefix`.
    pub fn option(&self, prefix: &str) -> Option<&str> {
        self.words.iter().find_map(|word| word.strip_prefix(prefix))
    }
}

pub fn blocks(page: &str) -> Vec<Block> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((line, line_number)) = lines.next() {
        let Some((indent, words)) = line.split_once("```") else { continue };
        if indent.trim().is_empty() {
            let body = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            let text = body.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]);
            let words = words.split_whitespace().map(str::to_owned).collect();
            blocks.push(Block { line_number, words, text: text.collect() });
        }
    }
    blocks
}

/// The relative paths that the page links to. Code, between backticks, holds no links.
pub fn links(page: &str) -> impl Iterator<Item = &str> {
    let prose = page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2));
    prose
        .flat_map(|text| text.split("](").skip(1))
        .filter_map(|rest| rest.split([')', '#']).next())
        .filter(|target| !target.is_empty() && !target.contains("://"))
}

#[test]
fn blocks_and_links_are_found() {
    let page = "See [`a`](a.md#top), `x[0](y)`.\n  ```text file=in.txt\n   [b](b.md)\n  ```\n";
    let [block] = &blocks(page)[..] else { panic!("there is one block") };
    assert_eq!((block.line_number, block.option("file=")), (2, Some("in.txt")));
    assert_eq!(block.text, " [b](b.md)\n");
    assert_eq!(links(page).collect::<Vec<_>>(), ["a.md"]);
}
