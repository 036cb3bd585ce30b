//! The `small` set, which comes from Hugging Face: each file is pinned by revision, size and SHA-256.

use crate::models::catalogue::same_model;

pub struct HubModel {
    /// Its name in Ollama.
    pub name: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [HubFile],
    /// None for an embedder.
    pub chat: Option<ChatFormat>,
}

pub struct HubFile {
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

pub struct ChatFormat {
    pub template: &'static str,
    pub stop: &'static [&'static str],
}

const fn file(path: &'static str, bytes: u64, sha256: &'static str) -> HubFile {
    HubFile { path, bytes, sha256 }
}

pub const SMOLLM2: HubModel = HubModel {
    name: "cartwise-smollm2-360m",
    repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: &[
        file("config.json", 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
        file("generation_config.json", 132, "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013"),
        file("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        file("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
        file("model.safetensors", 723_674_912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
    ],
    chat: Some(ChatFormat {
        template: "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}\
                   <|im_start|>assistant\n",
        stop: &["<|im_start|>", "<|im_end|>"],
    }),
};

pub const MINILM: HubModel = HubModel {
    name: "cartwise-minilm",
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        file("config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        file("modules.json", 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"),
        file("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        file("tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        file("tokenizer_config.json", 350, "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b"),
        file("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
    chat: None,
};

/// A setting may name one by its name in Ollama or by its repository.
pub fn named(model: &str) -> Option<&'static HubModel> {
    [&SMOLLM2, &MINILM].into_iter().find(|hub| same_model(hub.name, model) || same_model(hub.repository, model))
}
