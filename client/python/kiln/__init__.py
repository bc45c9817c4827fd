"""The Python client of the Kiln render server. docs/python.md is its manual.

    shot = kiln.render("helmet.glb", size=(640, 480), outputs="color depth ids")
    shot.color.save("helmet.png")
"""
from .asset import Asset as Asset, is_model_path as is_model_path
from .c.structs import *
from .client import (Client as Client, connect as connect, keygen as keygen, shared as shared,
                     version as version)
from .errors import (DisconnectedError as DisconnectedError, Error as Error, FileError as FileError,
                     InvalidError as InvalidError, LoadWarning as LoadWarning)
from .frames import Frame as Frame, Pending as Pending
from .game import Game as Game
from .image import (Image as Image, check_image_path as check_image_path, compare as compare,
                    decode_image as decode_image, read_image as read_image)
from .recording import Recording as Recording
from .records import ClosedCells as ClosedCells, VisibilityMask as VisibilityMask, Vertices as Vertices
from .resources import (Environment as Environment, Font as Font, Group as Group, Material as Material,
                        Mesh as Mesh, Model as Model, Shader as Shader, Target as Target, Texture as Texture)
from .result import Result as Result
from .scene import Scene as Scene
from .still import render as render
from .transform import look_at as look_at, opencv_camera as opencv_camera, transform as transform
