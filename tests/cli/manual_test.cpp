#include <fstream>

#include <rastrum/load.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

std::vector<std::string> lines_of(const std::string& page) {
    std::ifstream file(RASTRUM_DOCS "/" + page);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

TEST_CASE_METHOD(Workplace, "the commands in the manual of jobs and datasets run", "[cli]") {
    const std::string page = GENERATE("jobs.md", "datasets.md");
    for (const char* name : {"model.obj", "models/a.obj", "models/more/b.obj"})
        write(name, read("square.obj"));
    const auto add_program = [&](const std::string& name, const std::string& script) {
        permissions(write("bin/" + name, "#!/bin/sh\n" + script),
                    std::filesystem::perms::owner_all);
    };
    add_program("rastrum", R"(exec "$rastrum" "$@" --size 8x8)");
    add_program("sbatch", R"(SLURM_ARRAY_TASK_ID=15 exec sh -c "$3")");
    int count = 0;
    for (const std::string& line : lines_of(page)) {
        if (!line.starts_with("    ") || line.find("rastrum ") == line.npos) continue;
        CAPTURE(line);
        const Outcome outcome = shell("PATH=$PWD/bin:$PATH;" + line);
        CHECK(outcome.status == 0);
        CHECK(outcome.errors.empty());
        ++count;
    }
    CHECK(count >= 2);
}

TEST_CASE_METHOD(Workplace, "the manual's two camera files are one camera", "[cli]") {
    std::string block;
    std::vector<std::string> pictures;
    for (const std::string& line : lines_of("datasets.md")) {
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
