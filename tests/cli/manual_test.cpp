#include <fstream>

#include <rastrum/load.hpp>

#include "tests/cli/program.hpp"
#include "tests/scenes/readers/gltf_file.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

namespace fs = std::filesystem;

fs::path checkout() { return RASTRUM_SOURCE_DIR; }

std::vector<std::string> lines_of(const fs::path& page) {
    std::ifstream file(checkout() / page);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

/// The indented lines that call the program.
std::vector<std::string> commands_in(const fs::path& page) {
    std::vector<std::string> commands;
    bool is_fenced = false;
    for (const std::string& line : lines_of(page)) {
        is_fenced ^= line.starts_with("```");
        if (!is_fenced && line.starts_with("    ") && line.find("rastrum ") != line.npos)
            commands.push_back(line);
    }
    return commands;
}

/// Has a small stand-in for each file and program that the pages name.
struct Reader : Workplace {
    Reader() {
        for (const char* name : {"model.obj", "models/a.obj", "models/more/b.obj"})
            write(name, read("square.obj"));
        write("ball.lua", read("walk.lua"));
        write("part.stl",
              "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
              "endloop\nendfacet\nendsolid\n");
        write("garden.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n@@@\x81@`@\x81");
        add_gltf_files();
        fs::create_directory_symlink(checkout() / "docs", *this / "docs");
        add_program("rastrum", R"(case $1 in
            info) exec "$rastrum" "$@" ;;
            bench) exec "$rastrum" "$@" --size 8x8 --frames 1 --scale 0.01 ;;
            *) exec "$rastrum" "$@" --size 8x8 ;; esac)");
        add_program("sbatch", R"(SLURM_ARRAY_TASK_ID=15 exec sh -c "$3")");
    }

    void add_gltf_files() const {
        GltfFile file;
        const Json sampler{{"input", file.add_floats("SCALAR", {0, 1})},
                           {"output", file.add_floats("VEC3", {0, 0, 0, 1, 0, 0})}};
        file.json["animations"] = Json::parse(R"([{"name": "Run",
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])");
        file.json["animations"][0]["samplers"].push_back(sampler);
        const fs::path gltf = file.write();
        write("m.bin", file.buffer);
        for (const char* name : {"model.glb", "fox.glb", "room.gltf"})
            copy_file(gltf, *this / name);
    }

    void add_program(const std::string& name, const std::string& script) const {
        permissions(write("bin/" + name, "#!/bin/sh\n" + script), fs::perms::owner_all);
    }
};

TEST_CASE("the commands in the manual run", "[cli]") {
    std::vector<fs::path> pages{"README.md"};
    for (const fs::directory_entry& entry : fs::directory_iterator(checkout() / "docs")) {
        const fs::path& page = entry.path();
        // Its commands are measurements, of large models and other renderers.
        if (page.extension() == ".md" && page.stem() != "performance") pages.push_back(page);
    }
    int count = 0;
    for (const fs::path& page : pages) {
        const Reader reader;
        for (const std::string& command : commands_in(page)) {
            const Outcome outcome = reader.shell("PATH=$PWD/bin:$PATH;" + command);
            CAPTURE(page, command, outcome.errors);
            CHECK(outcome.status == 0);
            CHECK(outcome.errors.empty());
            ++count;
        }
    }
    CHECK(count >= 20);
}

TEST_CASE_METHOD(Workplace, "the manual's two camera files are one camera", "[cli]") {
    std::string block;
    std::vector<std::string> pictures;
    for (const std::string& line : lines_of("docs/datasets.md")) {
        if (line == "```" && block.find("\"frames\"") != block.npos) {
            write("c.json", block);
            REQUIRE(run("square.obj --cameras c.json -o a.png").status == 0);
            pictures.push_back(read("a.png"));
        }
        block += line;
        if (line.starts_with("```")) block.clear();
    }
    REQUIRE(pictures.size() == 2);
    CHECK((pictures[0] == pictures[1]));
    const Image image = load_image(*this / "a.png");
    CHECK(image.at(320 - 125, 240) != image.at(320 - 126, 240));
}

}  // namespace
}  // namespace rastrum::testing
