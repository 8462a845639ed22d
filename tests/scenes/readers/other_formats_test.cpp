#include <cstdlib>

#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

constexpr const char* kCollada = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Y_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
<diffuse><color>0.5 0.25 0 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 3 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles material="s" count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene"><node id="arm"><translate>10 0 0</translate>
<node id="hand"><translate>0 5 0</translate><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>
)";

constexpr const char* kFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
GlobalSettings: {
 Properties70: {
  P: "UpAxis", "int", "Integer", "",2
 }
}
Objects: {
 Geometry: 1, "Geometry::g", "Mesh" {
  Vertices: *9 {
   a: 0,0,0,2,0,0,0,3,0
  }
  PolygonVertexIndex: *3 {
   a: 0,1,-3
  }
 }
 Model: 2, "Model::hand", "Mesh" {
  Version: 232
  Properties70: {
   P: "Lcl Translation", "Lcl Translation", "", "A",10,5,0
  }
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
}
)";

constexpr const char* k3mfModel = R"(<?xml version="1.0"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
<basematerials id="1"><base name="paint" displaycolor="#FF8000"/></basematerials>
<object id="2" type="model" pid="1" pindex="0"><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="2" y="0" z="0"/><vertex x="0" y="3" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
<build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 10 5 0"/></build></model>
)";

constexpr const char* k3mfRelationships = R"(<?xml version="1.0"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
)";

std::string as_windows_saves(const std::string& text) {
    return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n");
}

void check_placed_triangle(const Scene& scene) {
    CHECK(drawn_positions(scene) == std::vector<Vec3>{{10, 5, 0}, {12, 5, 0}, {10, 8, 0}});
    CHECK(drawn_corners(scene).at(0).normal == Float3{0, 0, 1});
}

}  // namespace

TEST_CASE("COLLADA keeps its hierarchy and materials", "[assimp]") {
    const std::string text = kCollada;
    const ScratchFolder folder;
    const Scene scene =
        load_strictly(folder.write("m.DAE", GENERATE(true, false) ? text : as_windows_saves(text)));
    check_placed_triangle(scene);
    CHECK(scene.nodes().back().name == "hand");
    CHECK(scene.materials()[0].base_color == Color{0.5, 0.25, 0});
}

TEST_CASE("FBX keeps its transforms and its up axis", "[assimp]") {
    const std::string text = kFbx;
    const ScratchFolder folder;
    const Scene scene =
        load_strictly(folder.write("m.fbx", GENERATE(true, false) ? text : as_windows_saves(text)));
    check_placed_triangle(scene);
    CHECK(scene.presentation.up == Vec3{0, 0, 1});
}

TEST_CASE("3MF has Z up and sRGB colours", "[assimp]") {
    const ScratchFolder folder;
    folder.write("3D/3dmodel.model", k3mfModel);
    folder.write("_rels/.rels", k3mfRelationships);
    const std::string zip =
        fmt::format("cd '{}' && '{}' -E tar cf m.3mf --format=zip 3D/3dmodel.model _rels/.rels",
                    folder.path().string(), RASTRUM_CMAKE);
    // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own.
    REQUIRE(std::system(zip.c_str()) == 0);
    const Scene scene = load_strictly(folder / "m.3mf");
    check_placed_triangle(scene);
    CHECK(scene.presentation.up == Vec3{0, 0, 1});
    CHECK(scene.materials()[0].base_color.g == Approx(0.2158605));
}

TEST_CASE("a damaged file of Assimp's formats is refused by name", "[assimp]") {
    const auto [name, contents] = GENERATE(table<std::string, std::string>({
        {"m.dae", std::string(kCollada).substr(0, 700)},
        {"m.dae", replaced(kCollada, "<p>0 1 2", "<p>0 1 9")},
        {"m.dae", replaced(kCollada, "2 0 0 0 3", "nan 0 0 0 3")},
        {"m.dae", replaced(kCollada, R"(<instance_geometry url="#g">)",
                           R"(<instance_geometry url="#none">)")},
        {"m.fbx", std::string(kFbx).substr(0, 230)},
        {"m.3mf", "not an archive"},
        {"cycle.dae", replaced(kCollada, "<instance_geometry",
                               R"(<instance_node url="#arm"/><instance_geometry)")},
        {"count.dae", replaced(kCollada, R"(count="9")", R"(count="2000000000")")},
        {"cycle.fbx", replaced(kFbx, R"(C: "OO",1,2)", "C: \"OO\",1,2\n C: \"OO\",2,2")},
        {"index.fbx", replaced(kFbx, "0,1,-3", "0,77,-3")},
    }));
    CAPTURE(contents);
    CHECK_CONTAINS(load_error_of(ScratchFolder().write(name, contents)), "/" + name + ": ");
}
