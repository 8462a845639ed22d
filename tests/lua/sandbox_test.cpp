#include "tests/lua/scripts.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE_METHOD(Scripts, "a script cannot run programs, load native code or bytecode, or write",
                 "[sandbox]") {
    write("project/scenes/compiled.lua", "\x1bLuaT");
    for (const char* source :
         {"os.execute 'true'", "io.popen 'true'", "os.remove 'x'", "os.getenv 'HOME'", "os.exit()",
          "package.loadlib('x.so', 'f')", "require 'debug'", "debug.sethook()",
          "string.dump(print)", "assert(load('\\27LuaT', 'x', 'b'))", "io.open('new.txt', 'w')",
          "io.open('scene.lua', 'r+')", "io.output 'new.txt'",
          "setmetatable({}, { __gc = print })"}) {
        CAPTURE(source);
        CHECK_CONTAINS(error_of(std::string(source) + " r.draw(r.box())"), "scene.lua:1: ");
    }
    CHECK_CONTAINS(error_of("dofile 'compiled.lua'"), "attempt to load a binary chunk");
    CHECK(std::filesystem::is_empty(*this / "work"));
}

TEST_CASE_METHOD(Scripts, "a script reads only under its folder's parent and the working directory",
                 "[sandbox]") {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    for (const char* name :
         {"project/near.txt", "work/here.txt", "private/far.txt", "project-b/next.txt"})
        write(name, "text");
    write("private/far.lua", "return 1");
    write("private/far.obj", triangle);
    write("private/far.mtl", "newmtl m\nKd 1 0 0\n");
    write("project/near.obj", "mtllib ../private/far.mtl\nusemtl m\n" + triangle);
    std::filesystem::create_directory_symlink(*this / "private", *this / "project/link");

    CHECK(output_of("print(io.open('../near.txt'):read 'a', io.lines('here.txt')())") ==
          "text\ttext\n");
    for (const std::string& name :
         {std::string("../../private/far.txt"), std::string("../link/far.txt"),
          std::string("absent/../../link/far.txt"), std::string("../../project-b/next.txt"),
          (*this / "private/far.txt").string()}) {
        CHECK(output_of("print((io.open('" + name + "')))") == "nil\n");
    }
    for (const char* source : {"dofile '../../private/far.lua'", "r.load '../link/far.obj'",
                               "gr.mesh('m', '../../private/far.obj')",
                               "package.path = '../../private/?.lua' require 'far'"}) {
        CHECK_CONTAINS(error_of(source), "the folders that may be read");
    }
    run("return r.load 'near.obj'");
    CHECK_CONTAINS(warnings, "the folders that may be read");
}

TEST_CASE_METHOD(Scripts, "a script's output stays in the working directory", "[sandbox]") {
    std::filesystem::create_directory_symlink(path(), *this / "work/link");
    for (const std::string& name :
         {std::string("../a.png"), std::string("sub/../../a.png"), std::string("link/a.png"),
          std::string("{model}/a.png"), (*this / "a.png").string()}) {
        CHECK_CONTAINS(error_of("r.image { output = '" + name + "' }"),
                       "scene.lua:1: rastrum.image: ");
        CHECK_CONTAINS(error_of("gr.render(gr.node 'n', '" + name + "')"), "output");
    }
    CHECK(run("r.image { output = 'sub/a.png' } r.draw(r.box())").presentation.output ==
          "sub/a.png");
}

TEST_CASE_METHOD(Scripts, "a runaway loop stops at the limit, even if it catches errors",
                 "[sandbox]") {
    options.script.seconds = 0.1;
    for (const char* source :
         {"while true do end", "while true do pcall(function() while true do end end) end",
          "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
          "r.animate(function() while true do r.degrees(1) end end)"}) {
        CHECK(error_of(source) ==
              "scene.lua:1: the script ran past its limit of 0.1 s; --script-seconds raises it");
    }
}

TEST_CASE_METHOD(Scripts, "one long call of Lua's library does not hold up the caller",
                 "[sandbox]") {
    options.script.seconds = 0.05;
    // This backtracks for seconds, with no instruction at which to stop.
    CHECK_CONTAINS(error_of("string.find(('a'):rep(1200), '.-.-b')"), "ran past its limit");
}

TEST_CASE_METHOD(Scripts, "a runaway allocation stops at the limit, which can be raised",
                 "[sandbox]") {
    options.script.megabytes = 4;
    for (const char* source :
         {"local t = {} for i = 1, 1e9 do t[i] = {} end", "local s = ('x'):rep(1e9)",
          "while true do r.node {} end", "while true do r.model_view:push() end",
          "r.begin 'points' while true do r.vertex(0, 0) end", "for i = 1, 1e9 do r.sphere(i) end",
          "n = gr.node 'n' while true do n:add_child(gr.cube 'c') end",
          "while true do print 'more' end",
          "f={} a={} for i=1,3e4 do f[i],a[i]=1,f end r.mesh{positions={{0,0,0}},faces=a}"}) {
        CAPTURE(source);
        const std::string message = error_of(source);
        CHECK_CONTAINS(message, "scene.lua:1: ");
        CHECK_CONTAINS(message, "more than its limit of 4 MB; --script-megabytes raises it");
    }
    options.script.megabytes = 64;
    CHECK(output_of("print(#('x'):rep(1e7))") == "10000000\n");
}

TEST_CASE_METHOD(Scripts, "tables are walked in one order", "[sandbox]") {
    CHECK(output_of(R"(
        local first, second, third = {}, r.node {}, function() end
        local t = { [third] = 9, b = 5, [10] = 3, [second] = 8, a = 4, [-1.5] = 1, [first] = 7, [true] = 6, [2] = 2 }
        for _, value in pairs(t) do io.write(value) end
        for key, value in next, t do io.write(value) t[key] = nil next(t) end
        print(next(t)))") == "123456789123456789nil\n");
    CHECK(output_of(R"(
        local list = {}
        for i = 1, 9 do list[i] = i end
        table.sort(list, function(a, b) return a % 3 < b % 3 end)
        print(table.concat(list)))") == "369147258\n");
}

TEST_CASE_METHOD(Scripts, "random numbers, clocks and the names of objects repeat", "[sandbox]") {
    const std::string source = R"(
        print(math.random(1e9), {}, ("%s"):format({}), type, r.box(), coroutine.running(), os.clock())
        math.randomseed() print(math.random(1e9))
        math.randomseed(os.time()) print(math.random(1e9)))";
    const std::string first = output_of(source);
    CHECK_FALSE(first.contains("0x"));
    CHECK(output_of(source) == first);
}

TEST_CASE_METHOD(Scripts, "files are read as Lua reads them, with any line ends", "[sandbox]") {
    write("project/scenes/data.txt", "\xEF\xBB\xBFone\r\n\r\n 12 -3.5e1\r\nlast");
    CHECK(output_of(R"(
        for line in io.lines "data.txt" do io.write("[", line, "]") end
        local file <close> = io.open "data.txt"
        print(file:read(2, "L", "*n", "n", "l", "a", "l")))") ==
          "[one][][ 12 -3.5e1][last]on\te\n\t12\t-35.0\t\tlast\tnil\n");
}

TEST_CASE_METHOD(Scripts, "a script reads exactly the file that it names", "[lua]") {
    write("project/scenes/util.lua", "return 'wrong'");
    write("project/scenes/lib/util/init.lua", "return 'right'");
    CHECK(output_of("print(require 'lib.util', io.open 'no/such/util.lua' == nil)") ==
          "right\ttrue\n");
}

}  // namespace
}  // namespace rastrum::testing
