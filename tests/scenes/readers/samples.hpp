#pragma once

/// One triangle, (0, 0, 0), (2, 0, 0), (0, 3, 0), in each text format.
namespace rastrum::testing {

inline constexpr const char* kObjTriangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";

inline constexpr const char* kStlTriangle = R"(solid pièce
facet normal 0 0 0
 outer loop
  vertex 0 0 0
  vertex 2 0 0
  vertex 0 3 0
 endloop
endfacet
endsolid pièce
)";

inline constexpr const char* kPlyTriangle = R"(ply
format ascii 1.0
comment pièce
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
2 0 0
0 3 0
3 0 1 2
)";

inline constexpr const char* kOffTriangle = "OFF\n# pièce\n3 1 0\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n";

}  // namespace rastrum::testing
