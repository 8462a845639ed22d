"""A software rasterizer that needs no display, OpenGL or driver."""

import os
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy
import numpy.typing
from numpy.typing import NDArray

__version__: str

class Error(Exception):
    """The base of this module's errors."""

class InputError(Error, ValueError):
    """A wrong value, a malformed file, or a limit passed."""

class MissingFileError(FileNotFoundError, InputError):
    """A file to be read does not exist."""

class BackendError(Error, RuntimeError):
    """A backend cannot run here, or failed."""

class OutputError(Error, OSError):
    """A file could not be written."""

class LoadWarning(UserWarning):
    """A fault that a file can be drawn in spite of."""

class Scene:
    """Nodes over shared meshes and materials. Threads may share one."""

    def __init__(self, *, up: numpy.typing.ArrayLike = (0, 1, 0)) -> None: ...
    def add_model(
        self, path: str | os.PathLike, *, parent: Node | None = None, strict: bool = False
    ) -> Node:
        """
        Reads a model into a new node, without its cameras, lights and animations.
        """

    def pose(self, time: float, animation: int | str = 0) -> None:
        """Sets the scene to a moment of an animation, in seconds."""

    @property
    def animations(self) -> list[tuple[str, float]]:
        """Names and seconds. One with no end lasts 0."""

    @property
    def bounds(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """The least and the greatest corner of what is drawn."""

    @property
    def up(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """
        The automatic camera, the ground and a panorama stand upright along it.
        """

    @up.setter
    def up(self, arg: numpy.typing.ArrayLike, /) -> None: ...
    def legend(self) -> dict[int, tuple[str, Node]]:
        """The path and the node that each value of `Frame.ids` stands for."""

    def __repr__(self) -> str: ...
    @property
    def root(self) -> Node: ...
    def find(self, name: str) -> Node:
        """The first node of that name, or KeyError."""

    def add_node(
        self,
        mesh: Mesh | None = None,
        material: Material | None = None,
        *,
        parent: Node | None = None,
        name: str = "",
        position: numpy.typing.ArrayLike | None = None,
        rotation: numpy.typing.ArrayLike | None = None,
        scale: numpy.typing.ArrayLike | None = None,
        matrix: numpy.typing.ArrayLike | None = None,
    ) -> Node:
        """A node under `parent` or the root. Without a mesh it is a group."""

    def add_light(
        self,
        kind: str,
        *,
        color: str | numpy.typing.ArrayLike = "#ffffff",
        intensity: float = 1.0,
        position: numpy.typing.ArrayLike | None = None,
        target: numpy.typing.ArrayLike | None = None,
        falloff: Sequence[float] = (1, 0, 0),
        range: float | None = None,
        cone: tuple[float, float] = (0.0, 45.0),
        parent: Node | None = None,
        name: str = "",
    ) -> Node:
        """
        An ambient, directional, point or spot light, in a node that shines down its -Z.
        """

    def add_mesh(
        self,
        positions: numpy.typing.ArrayLike,
        indices: numpy.typing.ArrayLike | None = None,
        *,
        normals: numpy.typing.ArrayLike | None = None,
        uvs: numpy.typing.ArrayLike | None = None,
        colors: numpy.typing.ArrayLike | None = None,
        tangents: numpy.typing.ArrayLike | None = None,
        topology: str = "triangles",
        name: str = "",
    ) -> Mesh:
        """
        Copies the arrays into a mesh, which is drawn once `add_node` places it.
        """

    @property
    def meshes(self) -> list[Mesh]: ...
    def add_box(self, size: numpy.typing.ArrayLike = 1.0) -> Mesh: ...
    def add_sphere(self, radius: float = 1.0, segments: int = 64) -> Mesh: ...
    def add_cylinder(self, radius: float = 1.0, height: float = 1.0, segments: int = 64) -> Mesh:
        """Upright along Y."""

    def add_cone(self, radius: float = 1.0, height: float = 1.0, segments: int = 64) -> Mesh:
        """The tip is towards +Y."""

    def add_torus(self, radius: float = 1.0, tube_radius: float = 0.25, segments: int = 64) -> Mesh:
        """A ring round Z."""

    def add_plane(self, width: float = 1.0, height: float = 1.0) -> Mesh:
        """Facing +Z."""

    def add_disc(self, radius: float = 1.0, segments: int = 64) -> Mesh:
        """Facing +Z."""

    def add_polygon(self, outline: numpy.typing.ArrayLike) -> Mesh:
        """From (N, 2) points. It may be concave."""

    def add_prism(self, outline: numpy.typing.ArrayLike, depth: float = 1.0) -> Mesh:
        """A polygon, solid along Z."""

    def add_lathe(self, profile: numpy.typing.ArrayLike, segments: int = 64) -> Mesh:
        """Turns (radius, y) points, listed from the bottom up, round Y."""

    def add_material(
        self,
        *,
        name: str = ...,
        texture: Texture | None = ...,
        color: str | numpy.typing.ArrayLike = ...,
        opacity: float = ...,
        specular: str | numpy.typing.ArrayLike = ...,
        shininess: float = ...,
        emissive: str | numpy.typing.ArrayLike = ...,
        emissive_texture: Texture | None = ...,
        normal_texture: Texture | None = ...,
        normal_scale: float = ...,
        metallic: float = ...,
        roughness: float = ...,
        metallic_roughness_texture: Texture | None = ...,
        occlusion_texture: Texture | None = ...,
        occlusion_strength: float = ...,
        ior: float = ...,
        specular_weight: float = ...,
        specular_tint: str | numpy.typing.ArrayLike = ...,
        clearcoat: float = ...,
        clearcoat_roughness: float = ...,
        sheen: str | numpy.typing.ArrayLike = ...,
        sheen_roughness: float = ...,
        transmission: float = ...,
        thickness: float = ...,
        attenuation_color: str | numpy.typing.ArrayLike = ...,
        attenuation_distance: float = ...,
        line_width: float = ...,
        point_size: float = ...,
        sides: str = ...,
        alpha_cutoff: float = ...,
        alpha_mode: str = ...,
        reflectance: str = ...,
    ) -> Material:
        """Blinn-Phong, until a physical field such as `roughness` is given."""

    @property
    def materials(self) -> list[Material]: ...
    def add_texture(
        self,
        image: str | os.PathLike | numpy.typing.ArrayLike,
        *,
        wrap: str = "repeat",
        filter: str = "linear",
    ) -> Texture:
        """
        From an image file, or an array (H, W) or (H, W, 1 to 4), top row first.
        """

    def auto_camera(
        self,
        size: tuple[int, int] | None = None,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        fov: float | None = None,
        ortho: bool = False,
    ) -> Camera:
        """
        Shows the whole scene as it is now posed, by default from 35 and 20 degrees.
        """

    def turntable(
        self,
        count: int,
        size: tuple[int, int] | None = None,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        fov: float | None = None,
        ortho: bool = False,
    ) -> list[Camera]:
        """Cameras round the up axis, at one distance that fits every side."""

    def camera(self, name: int | str = 0) -> Camera:
        """One of the file's cameras, where it is now."""

    @property
    def camera_names(self) -> list[str]: ...
    def add_edges(self, camera: Camera, size: tuple[int, int] | None = None) -> None:
        """
        Adds lines along creases and outlines. They suit only this pose, camera and size.
        """

class Node:
    """A place in a scene's hierarchy."""

    def __eq__(self, other: object) -> bool: ...
    def __hash__(self) -> int: ...
    def set_position(self, position: numpy.typing.ArrayLike) -> Node: ...
    def set_rotation(self, rotation: numpy.typing.ArrayLike) -> Node:
        """Degrees for Rx Ry Rz, a quaternion (x, y, z, w), or a 3x3 matrix."""

    def set_scale(self, scale: numpy.typing.ArrayLike) -> Node: ...
    def set_pivot(self, pivot: numpy.typing.ArrayLike) -> Node:
        """
        The point, in the node's own space, that turning and scaling leave in place.
        """

    def set_matrix(self, matrix: numpy.typing.ArrayLike) -> Node: ...
    def look_at(
        self, target: numpy.typing.ArrayLike, up: numpy.typing.ArrayLike = (0, 1, 0)
    ) -> Node:
        """Turns -Z towards a point in the parent's space."""

    def set_joint(
        self,
        *,
        x: tuple[float, float] = (0.0, 0.0),
        y: tuple[float, float] = (0.0, 0.0),
        z: tuple[float, float] = (0.0, 0.0),
    ) -> Node:
        """
        The least and greatest degrees that `bend` reaches about each of its own axes.
        """

    def bend(self, *, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Node: ...
    @property
    def matrix(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...
    @property
    def world_matrix(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """Along the first path from the root."""

    @property
    def name(self) -> str: ...
    @property
    def children(self) -> list[Node]: ...
    @property
    def drawables(self) -> list[tuple[Mesh, Material]]:
        """Its own meshes, each with its material."""

    def add(self, child: Node) -> Node:
        """The child keeps its other parents, and is drawn once under each."""

    def remove(self, child: Node) -> Node: ...
    def clone(self, parent: Node | None = None) -> Node:
        """
        A copy of the subtree, under `parent` or the root. Meshes and materials are shared.
        """

    def find(self, name: str) -> Node:
        """The first node of that name from here down, or KeyError."""

    def set_material(self, material: Material) -> Node:
        """For every mesh from this node down."""

    def __repr__(self) -> str: ...

class Mesh:
    """Stored once, however many nodes draw it."""

    def __eq__(self, other: object) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def positions(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...
    @property
    def normals(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...
    @property
    def uvs(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...
    @property
    def colors(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...
    @property
    def indices(self) -> Annotated[NDArray[numpy.uint32], dict(writable=False)]: ...
    def set_vertices(
        self, positions: numpy.typing.ArrayLike, normals: numpy.typing.ArrayLike | None = None
    ) -> None:
        """
        Moves the vertices. Without `normals`, the mesh keeps those that it has.
        """

class Material:
    """Its fields may be changed at any time."""

    def __eq__(self, other: object) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def name(self) -> str: ...
    @name.setter
    def name(self, value: str, /) -> None: ...
    @property
    def texture(self) -> Texture | None: ...
    @texture.setter
    def texture(self, value: Texture | None, /) -> None: ...
    @property
    def color(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @color.setter
    def color(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def opacity(self) -> float: ...
    @opacity.setter
    def opacity(self, value: float, /) -> None: ...
    @property
    def specular(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @specular.setter
    def specular(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def shininess(self) -> float: ...
    @shininess.setter
    def shininess(self, value: float, /) -> None: ...
    @property
    def emissive(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @emissive.setter
    def emissive(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def emissive_texture(self) -> Texture | None: ...
    @emissive_texture.setter
    def emissive_texture(self, value: Texture | None, /) -> None: ...
    @property
    def normal_texture(self) -> Texture | None: ...
    @normal_texture.setter
    def normal_texture(self, value: Texture | None, /) -> None: ...
    @property
    def normal_scale(self) -> float: ...
    @normal_scale.setter
    def normal_scale(self, value: float, /) -> None: ...
    @property
    def metallic(self) -> float: ...
    @metallic.setter
    def metallic(self, value: float, /) -> None: ...
    @property
    def roughness(self) -> float: ...
    @roughness.setter
    def roughness(self, value: float, /) -> None: ...
    @property
    def metallic_roughness_texture(self) -> Texture | None: ...
    @metallic_roughness_texture.setter
    def metallic_roughness_texture(self, value: Texture | None, /) -> None: ...
    @property
    def occlusion_texture(self) -> Texture | None: ...
    @occlusion_texture.setter
    def occlusion_texture(self, value: Texture | None, /) -> None: ...
    @property
    def occlusion_strength(self) -> float: ...
    @occlusion_strength.setter
    def occlusion_strength(self, value: float, /) -> None: ...
    @property
    def ior(self) -> float: ...
    @ior.setter
    def ior(self, value: float, /) -> None: ...
    @property
    def specular_weight(self) -> float: ...
    @specular_weight.setter
    def specular_weight(self, value: float, /) -> None: ...
    @property
    def specular_tint(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @specular_tint.setter
    def specular_tint(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def clearcoat(self) -> float: ...
    @clearcoat.setter
    def clearcoat(self, value: float, /) -> None: ...
    @property
    def clearcoat_roughness(self) -> float: ...
    @clearcoat_roughness.setter
    def clearcoat_roughness(self, value: float, /) -> None: ...
    @property
    def sheen(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @sheen.setter
    def sheen(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def sheen_roughness(self) -> float: ...
    @sheen_roughness.setter
    def sheen_roughness(self, value: float, /) -> None: ...
    @property
    def transmission(self) -> float: ...
    @transmission.setter
    def transmission(self, value: float, /) -> None: ...
    @property
    def thickness(self) -> float: ...
    @thickness.setter
    def thickness(self, value: float, /) -> None: ...
    @property
    def attenuation_color(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @attenuation_color.setter
    def attenuation_color(self, value: str | numpy.typing.ArrayLike, /) -> None: ...
    @property
    def attenuation_distance(self) -> float: ...
    @attenuation_distance.setter
    def attenuation_distance(self, value: float, /) -> None: ...
    @property
    def line_width(self) -> float: ...
    @line_width.setter
    def line_width(self, value: float, /) -> None: ...
    @property
    def point_size(self) -> float: ...
    @point_size.setter
    def point_size(self, value: float, /) -> None: ...
    @property
    def sides(self) -> str: ...
    @sides.setter
    def sides(self, value: str, /) -> None: ...
    @property
    def alpha_cutoff(self) -> float: ...
    @alpha_cutoff.setter
    def alpha_cutoff(self, value: float, /) -> None: ...
    @property
    def alpha_mode(self) -> str: ...
    @alpha_mode.setter
    def alpha_mode(self, value: str, /) -> None: ...
    @property
    def reflectance(self) -> str: ...
    @reflectance.setter
    def reflectance(self, value: str, /) -> None: ...

class Texture:
    """An image, and how materials sample it."""

    def __eq__(self, other: object) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def size(self) -> tuple[int, int]: ...

class Environment:
    """An equirectangular panorama. A renderer filters it once."""

    def __init__(self, panorama: str | os.PathLike | numpy.typing.ArrayLike) -> None:
        """From a .hdr or .exr file, or an array (H, W, 3) of linear light."""

def load(
    path: str | os.PathLike,
    *,
    scene: int | str | None = None,
    variant: int | str | None = None,
    animation: int | str | None = None,
    time: float | None = 0.0,
    size: tuple[int, int] | None = None,
    strict: bool = False,
    threads: int = 0,
    script_seconds: float = 10.0,
    script_megabytes: int = 1024,
    gr_dialect: str = "auto",
) -> Scene:
    """Reads a model or a Lua scene. `time=None` leaves it in its rest pose."""

class Camera:
    """Looks down its -Z, with +Y up. It never changes."""

    def __init__(
        self,
        pose: numpy.typing.ArrayLike | None = None,
        *,
        fov: float | None = None,
        ortho: float | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> None:
        """
        `pose` takes the camera to the world. `fov` is vertical, and `ortho` is a height.
        """

    @staticmethod
    def look_at(
        eye: numpy.typing.ArrayLike,
        target: numpy.typing.ArrayLike = (0, 0, 0),
        up: numpy.typing.ArrayLike = (0, 1, 0),
        *,
        fov: float | None = None,
        ortho: float | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera: ...
    @staticmethod
    def from_intrinsics(
        fx: float,
        fy: float,
        cx: float,
        cy: float,
        size: tuple[int, int],
        *,
        pose: numpy.typing.ArrayLike | None = None,
        extrinsics: numpy.typing.ArrayLike | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """
        OpenCV's pinhole. `extrinsics` takes the world to x right, y down, z forward.
        """

    @staticmethod
    def from_projection(
        projection: numpy.typing.ArrayLike, pose: numpy.typing.ArrayLike | None = None
    ) -> Camera:
        """Any matrix whose z/w is 1 at the near plane and 0 at the far one."""

    def with_pose(self, pose: numpy.typing.ArrayLike) -> Camera:
        """The same lens in another place."""

    def intrinsics(
        self, size: tuple[int, int] | None = None
    ) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """OpenCV's 3x3 camera matrix."""

    @property
    def pose(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...
    @property
    def extrinsics(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...
    @property
    def size(self) -> tuple[int, int] | None:
        """What it was made for, and what `render` then defaults to."""

    def __getstate__(
        self,
    ) -> tuple[list[float], tuple[int, int] | None, list[float], float | None, float | None]: ...
    def __setstate__(
        self,
        arg: tuple[
            Sequence[float], tuple[int, int] | None, Sequence[float], float | None, float | None
        ],
        /,
    ) -> None: ...

def load_cameras(
    path: str | os.PathLike, *, size: tuple[int, int] | None = None, strict: bool = False
) -> list[Camera]:
    """
    Reads a NeRF-style transforms.json, or OpenCV's intrinsics and extrinsics.
    """

def save_cameras(
    cameras: Sequence[Camera],
    path: str | os.PathLike,
    *,
    format: str = "nerf",
    size: tuple[int, int] | None = None,
) -> None:
    """The format is nerf or opencv."""

class Frame:
    """One view. Its arrays share its memory."""

    @property
    def color(self) -> NDArray[numpy.uint8]:
        """(H, W, 4): sRGB codes and straight alpha, top row first."""

    @property
    def linear(self) -> NDArray[numpy.float32]:
        """(H, W, 4): linear light and straight alpha."""

    @property
    def depth(self) -> NDArray[numpy.float32]:
        """(H, W): the distance along the view axis, and 0 where nothing is."""

    @property
    def ids(self) -> NDArray[numpy.uint32]:
        """(H, W): the instance, counted from 1, and 0 where nothing is."""

    @property
    def primitives(self) -> NDArray[numpy.uint32]:
        """(H, W): the row of the mesh's indices, wherever `ids` is not 0."""

    @property
    def normals(self) -> NDArray[numpy.float32]:
        """(H, W, 3): in world space, and 0 where nothing is."""

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)"""

    def save(self, path: str | os.PathLike) -> None:
        """A .png, .jpg or .webp; or .exr for a linear frame."""

    def save_depth(self, path: str | os.PathLike, png_scale: float = 1000.0) -> None:
        """A .npy, an .exr, or a .png of 16 bits."""

    def save_ids(self, path: str | os.PathLike) -> None: ...
    def save_normals(self, path: str | os.PathLike) -> None: ...

class Frames:
    """Several views. Each array has a first axis, N."""

    @property
    def color(self) -> NDArray[numpy.uint8]:
        """(H, W, 4): sRGB codes and straight alpha, top row first."""

    @property
    def linear(self) -> NDArray[numpy.float32]:
        """(H, W, 4): linear light and straight alpha."""

    @property
    def depth(self) -> NDArray[numpy.float32]:
        """(H, W): the distance along the view axis, and 0 where nothing is."""

    @property
    def ids(self) -> NDArray[numpy.uint32]:
        """(H, W): the instance, counted from 1, and 0 where nothing is."""

    @property
    def primitives(self) -> NDArray[numpy.uint32]:
        """(H, W): the row of the mesh's indices, wherever `ids` is not 0."""

    @property
    def normals(self) -> NDArray[numpy.float32]:
        """(H, W, 3): in world space, and 0 where nothing is."""

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)"""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> Frame: ...
    def __iter__(self) -> Iterator[Frame]: ...
    def save(self, path: str | os.PathLike, fps: float = 30.0) -> None:
        """A .gif, or an .mp4 through the `ffmpeg` on the path."""

class Renderer:
    """Keeps what it prepared from the last scene, and redoes what changed."""

    def __init__(
        self, backend: str = "auto", *, threads: int = 0, simd: str = "auto", device: int = 0
    ) -> None: ...
    @property
    def backend(self) -> str:
        """The one that drew the last frame."""

    def render(
        self,
        scene: Scene,
        camera: Camera | None = None,
        *,
        size: tuple[int, int] | None = None,
        samples: int = 4,
        shading: str = "auto",
        background: str | numpy.typing.ArrayLike | None = None,
        environment: Environment | str | numpy.typing.ArrayLike | None = None,
        sky: bool = False,
        exposure: float = 0.0,
        tone_map: str | None = None,
        shadows: bool = True,
        ao: bool = False,
        ground: bool = False,
        surfaces: bool = False,
        normals: bool = False,
        linear: bool = False,
        region: Sequence[int] | None = None,
    ) -> Frame:
        """
        Draws one view: by default the file's first camera, or else the whole scene.
        """

    def render_views(
        self,
        scene: Scene,
        cameras: Sequence[Camera],
        *,
        size: tuple[int, int] | None = None,
        samples: int = 4,
        shading: str = "auto",
        background: str | numpy.typing.ArrayLike | None = None,
        environment: Environment | str | numpy.typing.ArrayLike | None = None,
        sky: bool = False,
        exposure: float = 0.0,
        tone_map: str | None = None,
        shadows: bool = True,
        ao: bool = False,
        ground: bool = False,
        surfaces: bool = False,
        normals: bool = False,
        linear: bool = False,
        region: Sequence[int] | None = None,
    ) -> Frames:
        """Draws a view for each camera, into one array for each kind of output."""

def backends() -> list[str]:
    """Those that can run on this machine."""
