//! What a source's name says: its program, its machine, and whether it is a log at all.

use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{OTHER, Program};
use crate::knowledge::wildcard;

/// The default is a paste.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// As the user would open it.
    pub file: Option<String>,
    pub program: Option<&'static Program>,
    /// The user named the program.
    pub is_told: bool,
    pub node: Option<String>,
    pub pod: Option<String>,
    /// It repeats lines that are also in a log of their own.
    pub is_copy: bool,
}

impl Origin {
    pub fn of_file(name: &str) -> Self {
        let mut steps: Vec<&str> = name.split(['/', '\\']).collect();
        let stem = stem_of(steps.pop().unwrap_or_default());
        let pod = pod_of(&steps, stem);
        let program = match pod {
            Some(pod) => Program::of_pod(pod).or(Program::of_pod(stem)).or(Program::named(OTHER)),
            None => Program::of_file(stem).or(Program::of_pod(stem)),
        };
        // A static pod's log is also a file of its node, after which the pod is named.
        let host = pod.and_then(|pod| {
            let at = ["-i-0", "-ip-"].iter().find_map(|mark| pod.find(mark))?;
            Some(&pod[at + 1..])
        });
        let folders = steps
            .iter()
            .rposition(|step| *step == "log")
            .map_or(&steps[..], |log| steps[..log].strip_suffix(&["var"]).unwrap_or(&steps[..log]));
        let is_journal = MARKS.journals.has(stem);
        let is_on_node =
            folders.len() < steps.len() || (pod.is_none() && (is_journal || program.is_some()));
        let folder = folders.last().copied().filter(|name| is_on_node && is_machine(name));
        Self {
            file: Some(name.into()),
            program,
            is_told: false,
            node: folder.or(host).map(String::from),
            pod: pod.map(String::from),
            is_copy: is_journal || host.is_some(),
        }
    }

    pub fn told(self, program: Option<&'static Program>) -> Self {
        Self { is_told: program.is_some(), program: program.or(self.program), ..self }
    }

    /// What its log goes on in after a rotation or a restart.
    pub fn owner(&self) -> &str {
        self.node.as_deref().or(self.pod.as_deref()).or(self.file.as_deref()).unwrap_or_default()
    }

    pub fn is_log(name: &str) -> bool {
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        !MARKS.not_logs.iter().any(|pattern| wildcard::fits(pattern, name))
    }
}

/// `kubelet` for `kubelet.log.2.gz` and `kubelet.previous.log`.
fn stem_of(file: &str) -> &str {
    let end = [".previous", ".log", ".txt", ".gz"].iter().filter_map(|end| file.find(end)).min();
    let stem = &file[..end.unwrap_or(file.len())];
    stem.rsplit_once('.').filter(|(_, turn)| turn.parse::<u8>().is_ok()).map_or(stem, |it| it.0)
}

fn pod_of<'a>(folders: &[&'a str], stem: &'a str) -> Option<&'a str> {
    match *folders {
        [.., "log", "containers"] => stem.split('_').next(),
        [.., "pods", pod, _] if pod.contains('_') => pod.split('_').nth(1),
        [.., "cluster-info", _, pod] | [.., "kube-system", pod] => Some(pod),
        // `kubectl cluster-info dump` gives every pod's log this name.
        [.., pod] if stem == "logs" && pod.contains('-') => Some(pod),
        _ => None,
    }
}

/// A dump names a node's folder by its instance, its address or its host name.
fn is_machine(folder: &str) -> bool {
    let has_number = folder.contains(|c: char| c.is_ascii_digit());
    let is_address = folder.parse::<std::net::IpAddr>().is_ok();
    is_address
        || (has_number && (folder.starts_with("i-") || folder.starts_with("ip-")))
        || MARKS.machine_words.is_in(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_program_and_node_from_the_layouts_that_people_have() {
        for (name, program, node) in [
            ("dump/i-0a1/kubelet.log", "kubelet", "i-0a1"),
            ("dump.tar.gz/10.0.0.7/kube-apiserver.log.2.gz", "kube-apiserver", "10.0.0.7"),
            (
                "worker-3/var/log/containers/coredns-x_kube-system_coredns-1f.log",
                "coredns",
                "worker-3",
            ),
            ("var/log/pods/kube-system_cilium-x_1f/cilium-agent/0.log", "cilium", ""),
            ("cluster-info/kube-system/kube-proxy-i-0a1/logs.txt", "kube-proxy", "i-0a1"),
            ("cluster-info/shop/web-1/web.previous.log", "other", ""),
            ("build-42/run.log", "", ""),
        ] {
            let origin = Origin::of_file(name);
            let found = origin.program.map_or("", |program| &program.name);
            assert_eq!((found, origin.node.as_deref().unwrap_or("")), (program, node), "{name}");
        }
    }
}
