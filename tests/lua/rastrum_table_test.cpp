#include "tests/lua/scripts.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE_METHOD(Scripts, "every mistake is one line with the file and the line", "[lua]") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"\nr.model_view:pop()", "scene.lua:2: pop on an empty stack"},
        {"\nr.stack_2d:push()\nr.draw(r.box())", "scene.lua:2: unbalanced push"},
        {"\nr.matrix_stack():push()\nr.draw(r.box())", "scene.lua:2: unbalanced push"},
        {"\nr.begin 'lines'\n", "scene.lua:2: unbalanced begin"},
        {"\nr.begin 'lines'\nr.begin 'lines'", "scene.lua:2: unbalanced begin"},
        {"\nr.begin 'quads'", "scene.lua:2: rastrum.begin: argument 1 must be one of points,"},
        {"a, b = r.node 'a', r.node 'b'\na:add(b)\nb:add(a)",
         "scene.lua:3: node 'a' under node 'b' would make a cycle"},
        {"a = gr.node 'a'\na:add_child(a)",
         "scene.lua:2: node 'a' under node 'a' would make a cycle"},
        {"\nr.model_view:look_at({1, 1, 1}, {1, 1, 1})", "scene.lua:2: look-at has no direction"},
        {"\nr.camera { eye = {0, 5, 0} }", "scene.lua:2: look-at has no direction"},
        {"\nr.camera { fov = deg(180) }", "scene.lua:2: rastrum.camera: the field of view"},
        {"n = r.node { r.box() }\nfor i = 1, 70 do n = r.node { n, n } end\nreturn n",
         "scene.lua:2: node '' has 4294967296 instances"},
        {"n = gr.cube 'n' for i = 1, 70 do m = gr.node 'm'\nm:add_child(n) m:add_child(n) n = m "
         "end\nreturn n",
         "scene.lua:2: node 'm' has 4294967296"},
        {"\nr.model_view:rotate_x(90)",
         "scene.lua:2: rotate_x: argument 1 must be an angle from rastrum.degrees"},
        {"\nr.node { postion = {1, 2, 3} }",
         "scene.lua:2: rastrum.node: argument 1 has no field 'postion'"},
        {"\nr.node { position = {1, 0/0, 3} }",
         "scene.lua:2: rastrum.node: an element of 'position' must be a number"},
        {"\nr.mesh { positions = {{0, 0, 0}}, faces = {{1, 1, 2}} }",
         "scene.lua:2: rastrum.mesh: an element of 'faces' must be an index from 1 to 1, not 2"},
        {"\nr.load 'absent.obj'", "scene.lua:2: rastrum.load: 'absent.obj' was not found"},
        {"r.animate(function()\nr.node {} end)", "scene.lua:2: rastrum.node: a function of time"},
        {"\nx = = 1", "scene.lua:2: unexpected symbol"},
        {"\nlocal x = nil + 1", "scene.lua:2: attempt to perform arithmetic"},
        {"\nerror('two\\nlines', 0)", "scene.lua:2: two lines"},
        {"\nerror {}", "scene.lua:2: a table was raised"},
        {"\nfor _ in pairs(nil) do end", "scene.lua:2: pairs needs a table"},
        {"\nlocal function f() return 1 + f() end f()", "scene.lua:2: stack overflow"},
        {"\ncoroutine.yield()", "scene.lua:2: attempt to yield"},
        {"\nrequire 'absent'\n", "scene.lua:2: module 'absent' was not found"},
        {"", "scene.lua: the script has nothing to draw"},
    }));
    CHECK(error_of(source).substr(0, message.size()) == message);
}

TEST_CASE_METHOD(Scripts, "an error names the module that made it, however long its path",
                 "[lua]") {
    const std::string folder(80, 'f');
    write("project/scenes/" + folder + "/part.lua", "\n\nlocal x = {} .. 1");
    CHECK(
        error_of("require '" + folder + ".part'").starts_with(folder + "/part.lua:3: attempt to"));
}

TEST_CASE_METHOD(Scripts, "a script means the same however it was saved", "[lua]") {
    const std::string clean = "-- A comment.\nprint([[a\nb]])\nrastrum.draw(rastrum.box())\n";
    std::string utf16 = "\xFF\xFE";
    for (const char character : clean) utf16 += {character, '\0'};
    for (const std::string& text :
         {clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
          "#!/usr/bin/env rastrum\n" + clean, utf16}) {
        printed.clear();
        CHECK(count_drawn(load(write("project/A Scene.LUA", text), options)).triangles == 12);
        CHECK(printed == "a\nb\n");
    }
}

TEST_CASE_METHOD(Scripts, "colours can be written in every space", "[lua]") {
    CHECK(output_of(R"(
        local orange = r.srgb "#ff8000"
        for _, space in ipairs { "srgb", "linear", "xyz", "lab", "luv" } do
          assert(r.delta_e(orange, r[space](orange[space](orange))) < 1e-3)
        end
        print(("%.1f %.1f %.1f"):format(r.linear(1, 0, 0):lab()), r.delta_e("#000000", {1, 1, 1}) // 0.99))") ==
          "53.2 80.1 67.2\t101.0\n");
}

TEST_CASE_METHOD(Scripts, "lights shade a Phong material by the stated formula", "[lua]") {
    const Scene scene = run(R"(
        r.camera { eye = {0, 0, 5} }
        r.light { kind = "ambient", color = {0.5, 0, 0} }
        r.light { kind = "directional", color = {0, 1, 0}, position = {math.sqrt(3), 0, 1} }
        r.light { kind = "point", color = {0, 0, 1}, intensity = 2, position = {0, 0, 2}, falloff = {0, 0, 1} }
        return r.node { r.plane(), material = { color = {0.5, 0.5, 0.5}, specular = {0, 0, 0.25} } })");
    const RenderOptions exact{
        .size = Size{1, 1}, .samples = 1, .look = {.tone_map = ToneMap::none}};
    const Frame frame = render_everywhere(scene, default_camera(scene, {1, 1}), exact);
    CHECK(frame.color.at(0, 0) == to_rgba8({0.25F, 0.25F, 0.375F}));
}

TEST_CASE_METHOD(Scripts, "a model file and a texture become parts of the scene", "[lua]") {
    write("project/models/square.obj",
          "o tile\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    write("project/scenes/stripe.png", encode_png(image_of({1, 2}, {{255, 0, 0}, {0, 0, 255}})));
    const Scene scene = run(R"(
        r.window(-2, 2, -1, 1)
        r.scene:add(r.load("../models/square.obj"):set_position(-1, 0):set_material("#00ff00"))
        r.scene:add(r.node { r.plane(2), position = {1, 0}, material = { texture = "stripe.png" } }))");
    const Rgba8 green{0, 255, 0};
    CHECK((picture_of(scene, {4, 2}).color ==
           image_of(
               {4, 2},
               {green, green, {255, 0, 0}, {255, 0, 0}, green, green, {0, 0, 255}, {0, 0, 255}})));
}

TEST_CASE_METHOD(Scripts, "a scope pops at the end of its block, and a trace prints", "[lua]") {
    const std::string trace = output_of(R"(
        local stack = r.matrix_stack():trace()
        do local _ <close> = stack:scoped() stack:rotate_z(deg(90)) end
        stack:trace(false):scale(2)
        assert(stack:depth() == 0 and stack:top() == r.scaling(2)))");
    CHECK_CONTAINS(trace, "rotate(90 degrees about 0, 0, 1)\n  top |        0       -1");
    CHECK_CONTAINS(trace, "\npop\n");
    CHECK_FALSE(trace.contains("scale"));
}

TEST_CASE_METHOD(Scripts, "a physical factor makes a material physical", "[lua]") {
    const Scene scene = run(R"(for _, rough in ipairs { 0.25, 0.75 } do
        r.scene:add(r.node { r.box(), material = { metallic = 1, roughness = rough } }) end)");
    std::vector<float> roughness;
    for (const Material& material : scene.materials()) {
        if (material.reflectance != Reflectance::metallic_roughness) continue;
        CHECK(material.physical.metallic == 1);
        roughness.push_back(material.physical.roughness);
    }
    CHECK(roughness == std::vector{0.25F, 0.75F});
    CHECK_CONTAINS(error_of("r.material { roughness = 2 }"), "a number from 0 to 1");
}

TEST_CASE_METHOD(Scripts, "an argument that is left out is not an earlier call's", "[lua]") {
    for (const char* call :
         {"r.translation(5)", "r.degrees()", "gr.material({1, 1, 1}, {1, 1, 1})"}) {
        CHECK_CONTAINS(error_of(std::string("r.translation(1, 2, 3) ") + call), "must be a number");
    }
}

TEST_CASE_METHOD(Scripts, "every point may leave out its z", "[lua]") {
    const Scene scene = run(R"(
        r.scene:add(r.node { r.mesh { positions = {{0, 0}, {2, 0}, {0, 3}}, faces = {{1, 2, 3}} } })
        r.light { kind = "spot", position = {1, 2}, target = {0, 0} }
        r.camera { eye = {0, 0, 5}, target = {0, 0} }:look_at {1, 1}
        r.matrix_stack():look_at({0, 0, 5}, {0, 0}))");
    CHECK(world_bounds(scene).max == Vec3{2, 3, 0});
}

TEST_CASE_METHOD(Scripts, "a light that could only be dark or blinding is refused", "[lua]") {
    CHECK_CONTAINS(error_of("r.light { kind = 'point', range = 0 }"),
                   "scene.lua:1: rastrum.light: range must be");
    CHECK_CONTAINS(error_of("r.light { kind = 'point', falloff = {0, 0, 0} }"), "falloff must be");
    CHECK_CONTAINS(error_of("r.light { kind = 'spot', inner_cone = deg(60) }"), "cone must be");
}

}  // namespace
}  // namespace rastrum::testing
