//! `kopsdex mcp`, spoken to in plain JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{KOPSDEX, Machine};

const FAILURE: &str = "Error: error creating VPC: api error VpcLimitExceeded: no room";

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(machine: &Machine) -> Self {
        let mut command = machine.command(KOPSDEX, &["mcp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let about = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about});
        assert_eq!(client.ask("initialize", hello)["result"]["serverInfo"]["name"], "kopsdex");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }

    #[track_caller]
    pub fn answer(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.call(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].take()
    }
}

impl Drop for Client {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

#[test]
fn four_typed_tools_only_read() {
    let machine = Machine::new();
    let listed = Client::start(&machine).ask("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["explain_error", "explain_files", "search_error", "get_error"]);
    for tool in tools {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!([&tool["inputSchema"]["type"], &tool["outputSchema"]["type"]], ["object"; 2]);
    }
}

#[test]
fn an_explanation_is_masked_and_leads_to_its_record() {
    let machine = Machine::new();
    let mut client = Client::start(&machine);
    let text = format!("{FAILURE}\u{e0041}, token=hidden-1234567890");
    let answer = client.answer("explain_error", json!({"text": text, "kops": "1.30.4"}));
    let finding = &answer["findings"][0];
    assert!(
        finding["quotedLog"].as_str().unwrap().ends_with("no room, token=[masked]"),
        "{answer}"
    );
    assert!(!answer.to_string().contains("hidden"));
    assert_eq!([&finding["role"], &finding["fix"]["retry"]], ["root", "no"]);
    let record = client.answer("get_error", json!({"slug": finding["fix"]["slug"]}));
    assert!(record["solutions"][0].is_string() && record["slug"] == finding["fix"]["slug"]);
}

#[test]
fn results_stay_short_whatever_the_input() {
    let machine = Machine::new();
    let padding = "very ".repeat(1000);
    for node in 'a'..='t' {
        machine.write(
            &format!("logs/{node}.log"),
            format!("{FAILURE} for {node}{node}, {padding}end\n"),
        );
    }
    let mut client = Client::start(&machine);
    let answer = client.answer("explain_files", json!({"paths": ["logs"]}));
    assert!(answer["findings"][0]["places"][0]["file"].as_str().unwrap().ends_with(".log"));
    let quoted = answer["findings"][0]["quotedLog"].as_str().unwrap();
    assert!(quoted.ends_with("very end") && answer.to_string().len() < 16_000, "{answer}");
    let found = client.answer("search_error", json!({"query": "error", "limit": 1000}));
    assert!(found["matches"].as_array().unwrap().len() == 50 && found["total"].as_u64() > Some(50));
    assert!(!machine.path("home").exists());
}

#[test]
fn a_bad_call_names_its_cause_and_the_server_goes_on() {
    let machine = Machine::new();
    let mut client = Client::start(&machine);
    for (tool, arguments, cause) in [
        ("explain_error", json!({}), "missing field `text`"),
        ("explain_error", json!({"text": "x", "kops": "banana"}), "banana"),
        ("explain_files", json!({"paths": []}), "at least one"),
        ("explain_files", json!({"paths": ["missing"]}), "cannot read missing"),
        ("explain_files", json!({"paths": ["-"]}), "no file or folder"),
        #[cfg(unix)]
        ("explain_files", json!({"paths": ["/dev/stdin"]}), "no file or folder"),
        ("get_error", json!({"slug": "no-such-slug"}), "search_error lists slugs"),
    ] {
        let result = client.call(tool, arguments);
        assert!(result["isError"] == true && result.to_string().contains(cause), "{result}");
    }
    assert_eq!(client.ask("tools/call", json!({"name": "other"}))["error"]["code"], -32602);
}

#[test]
fn it_ends_quietly_without_a_client_and_loudly_with_a_bad_flag() {
    let machine = Machine::new();
    assert_eq!(machine.run(&["mcp"]).ok(), "");
    machine.run(&["mcp", "--data", "missing"]).fails_with("cannot read records from missing");
}

#[test]
fn a_named_index_that_is_damaged_is_refused() {
    let machine = Machine::indexed();
    let mut client = Client::start(&machine);
    machine.write("home/indexes/v1.99.0.index", "");
    let result = client.call("explain_error", json!({"text": FAILURE, "kops": "v1.99.0"}));
    assert!(result["isError"] == true && result.to_string().contains("is corrupt"), "{result}");
}
