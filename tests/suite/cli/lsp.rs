//! `solve lsp`, as an editor speaks to it.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::{ENDLESS, Folder, piped};

const PEGS: &str = r#"
board = { shape = "line", size = 4 }
pieces.peg = "o"
params.left = 1
start.map = "o o . o"
[goal]
when = "count(peg) == left"
[moves]
jump = "peg peg empty -> empty empty peg"
"#;

const BOXES: &str = r#"
levels = "pack.xsb"
board.shape = "grid"
pieces = { man = "@", box = "$" }
legend = { " " = "empty", "." = "empty on home" }
goal.box = "home"
moves.push = "man box empty -> empty man box"
"#;

struct Editor {
    folder: Folder,
    server: Child,
    replies: mpsc::Receiver<Message>,
    texts: HashMap<String, String>,
    requests: i32,
}

impl Editor {
    fn open(folder: Folder) -> Self {
        let mut server = folder.command(&["lsp"]).spawn().unwrap();
        let (mut output, (sender, replies)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut editor = Self { folder, server, replies, texts: HashMap::new(), requests: 0 };
        assert_eq!(editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"], true);
        editor.tell("initialized", json!({}));
        editor
    }

    fn with(text: &str) -> Self {
        let mut editor = Self::open(Folder::new());
        editor.edit("spec.toml", text);
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{}", self.folder.path().canonicalize().unwrap().display(), name.replace(' ', "%20"))
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) {
        self.requests += 1;
        let request = Request::new(self.requests.into(), method.into(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn reply(&self) -> Message {
        self.replies.recv_timeout(Duration::from_secs(60)).expect("the server has more to say")
    }

    fn response(&mut self) -> Response {
        loop {
            if let Message::Response(response) = self.reply() {
                return response;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params);
        self.response().response_result.unwrap()
    }

    fn edit(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 1, "languageId": "toml", "text": text });
        match self.texts.insert(name.into(), text.into()) {
            None => self.tell("textDocument/didOpen", json!({ "textDocument": document })),
            Some(_) => self.tell(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": document["uri"] }, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    /// Reads on until a file is given so many diagnostics.
    fn diagnostics(&mut self, name: &str, count: usize) -> Vec<Value> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.reply()
                && params["uri"] == self.uri(name)
                && let Some(all) = params["diagnostics"].as_array().filter(|all| all.len() == count)
            {
                return all.clone();
            }
        }
    }

    /// Asks at the end of the last place where some text stands in `spec.toml`.
    fn after(&mut self, text: &str, method: &str) -> Value {
        let whole = &self.texts["spec.toml"];
        let before = &whole[..whole.rfind(text).unwrap() + text.len()];
        let (line, character) =
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count());
        let params = json!({ "textDocument": { "uri": self.uri("spec.toml") }, "position": { "line": line, "character": character } });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn completions(&mut self, text: &str) -> Vec<String> {
        let items = self.after(text, "completion");
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    fn whole(&self, name: &str) -> Value {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
        json!({ "textDocument": { "uri": self.uri(name) }, "range": range })
    }

    fn hints(&mut self, name: &str) -> Vec<(u64, String)> {
        let hint = |hint: &Value| (hint["position"]["line"].as_u64().unwrap(), hint["label"].as_str().unwrap().into());
        self.ask("textDocument/inlayHint", self.whole(name)).as_array().unwrap().iter().map(hint).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

/// The bytes that a range on one line covers.
fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let byte = |position: &Value| {
        let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&text[start..].encode_utf16().take(units).collect::<Vec<_>>()).unwrap().len()
    };
    byte(&range["start"])..byte(&range["end"])
}

#[test]
fn a_quick_fix_mends_each_kind_of_slip_whatever_the_characters_and_line_ends() {
    let clean = PEGS.replace("when = \"", "when = \"# 🎲 é\\n").replace('\n', "\r\n")
        + "pad = \"for c in cells if c.row > 9 or c == peg do c = empty\"";
    let mut editor = Editor::with(&clean);
    let slips = [
        ("count(peg)", "count(pge)"),
        ("count(", "cuont("),
        ("\"line\"", "\"lien\""),
        ("size", "szie"),
        ("[moves]", "[mvoes]"),
        ("c.row", "c.y"),
        ("o o . o", "o O . o"),
    ];
    for (right, wrong) in slips {
        let mut text = clean.replace(right, wrong);
        editor.diagnostics("spec.toml", 0);
        editor.edit("spec.toml", &text);
        let mut params = editor.whole("spec.toml");
        params["context"] = json!({ "diagnostics": editor.diagnostics("spec.toml", 1) });
        let edit = &editor.ask("textDocument/codeAction", params)[0]["edit"]["changes"][editor.uri("spec.toml")][0];
        text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        assert_eq!(text, clean, "{wrong}");
        editor.edit("spec.toml", &text);
    }
}

#[test]
fn a_slip_in_an_extended_file_is_shown_in_both_until_the_editor_mends_it() {
    let slip = PEGS.replace("count(peg)", "count(pge)");
    let mut editor = Editor::open(Folder::new().with("my base.toml", &slip));
    editor.edit("spec.toml", "extends = \"my base.toml\"");
    let in_base = editor.diagnostics("my base.toml", 1).remove(0);
    assert_eq!(&slip[bytes(&slip, &in_base["range"])], "pge");
    assert!(editor.diagnostics("spec.toml", 1)[0]["message"].as_str().unwrap().starts_with("my base.toml, line 7: "));
    editor.edit("my base.toml", PEGS);
    editor.diagnostics("spec.toml", 0);
    assert_eq!(editor.after("my base", "definition")["uri"], editor.uri("my base.toml"));
}

#[test]
fn a_level_file_gets_its_errors_and_answers() {
    let pack = "; One\n#####\n#@$.#\n#####\n\n; Behind\n######\n# $@.#\n######\n";
    let mut editor = Editor::open(Folder::new().with("pack.xsb", pack));
    editor.edit("spec.toml", BOXES);
    editor.edit("pack.xsb", &pack.replace("$@", "%@"));
    assert_eq!(editor.diagnostics("pack.xsb", 1)[0]["range"]["start"], json!({ "line": 7, "character": 2 }));
    editor.edit("pack.xsb", pack);
    editor.diagnostics("pack.xsb", 0);
    assert_eq!(
        editor.hints("pack.xsb"),
        [(0, "Solved in 1 move, the best possible".into()), (5, "No solution".into())]
    );
}

#[test]
fn each_case_shows_its_answer() {
    let mut editor = Editor::with(&format!("{PEGS}[[cases]]\nname = \"none left\"\nparams.left = 0"));
    assert_eq!(
        editor.hints("spec.toml"),
        [(5, "Solved in 2 moves, the best possible".into()), (10, "No solution".into())]
    );
}

#[test]
fn a_keystroke_cancels_the_search() {
    let cases: String = (0..9).map(|case| format!("[[cases]]\nname = \"{case}\"\n")).collect();
    let mut editor = Editor::with(&format!("{ENDLESS}{cases}"));
    editor.request("textDocument/inlayHint", editor.whole("spec.toml"));
    editor.edit("spec.toml", ENDLESS);
    assert_eq!(editor.response().response_result.unwrap_err().code, lsp_server::ErrorCode::ContentModified as i32);
    assert!(editor.hints("spec.toml")[0].1.starts_with("The search was stopped at the time limit"));
}

#[test]
fn completion_knows_names_built_ins_and_keys_in_a_half_typed_line() {
    let mut editor = Editor::with(&format!("{PEGS}lift = \"for here, there in cells let gap = here.ro + le"));
    let names = editor.completions("+ le");
    for name in ["left", "peg", "here", "there", "gap", "len", "swap", "north", "along"] {
        assert!(names.contains(&name.into()), "{name}");
    }
    assert_eq!(editor.completions("here.ro")[..3], ["index", "row", "col"]);
    assert_eq!(editor.completions("shape = \"li"), ["line", "grid", "triangle", "hexagon", "graph"]);
    assert!(editor.completions("\"line\", si").contains(&"wrap".into()));
    assert!(editor.completions("[go").contains(&"forbid".into()));
    assert_eq!(editor.completions("\"o o"), [""; 0]);
}

#[test]
fn hover_and_definition_explain_a_word() {
    let text = format!(
        "{PEGS}lift = \"for c in cells do c = empty\"\n[[cases]]\nname = \"more\"\nvars.turns = \"0..3\"\ngoal.when = \"turns > 0\""
    );
    let mut editor = Editor::with(&text);
    assert_eq!(editor.after("== le", "hover")["contents"]["value"], "left is a param\nparams.left = 1");
    assert!(editor.after("cou", "hover")["contents"]["value"].as_str().unwrap().contains("`count(VALUE)`"));
    assert!(editor.after("\nwh", "hover")["contents"]["value"].as_str().unwrap().contains("condition"));
    for (used, declared) in [("== le", "params.left"), ("do c", "for c"), ("\"tur", "vars.turns")] {
        let end = bytes(&text, &editor.after(used, "definition")["range"]).end;
        assert!(text[..end].ends_with(declared), "{used}");
    }
}

#[test]
fn no_text_or_position_breaks_the_server() {
    let text = format!("é = '🎲\n[[ {{ , ] }}\n{PEGS}x = {{ a = [\"");
    let mut editor = Editor::with(&text);
    for (line, character) in itertools::iproduct!(0..16, (0..45).step_by(3)) {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": editor.uri("spec.toml") }, "position": position });
        assert!(editor.ask("textDocument/completion", params).is_array());
    }
    editor.request("textDocument/hover", json!({}));
    assert_eq!(editor.response().response_result.unwrap_err().code, lsp_server::ErrorCode::InvalidParams as i32);
}

#[test]
fn other_toml_is_left_alone_and_the_server_ends_when_told() {
    let mut editor = Editor::with("[tool.other]\nwidth = 3");
    editor.diagnostics("spec.toml", 0);
    assert_eq!(editor.after("wid", "completion"), Value::Null);
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
    piped("hello\n", &["lsp"]).exits(2).complains("is for an editor to start");
}
