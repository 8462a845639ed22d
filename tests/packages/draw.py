"""Draws a model as the command line does by default. Usage: draw.py MODEL -o IMAGE"""

import sys

import rastrum

rastrum.Renderer().render(rastrum.load(sys.argv[1])).save(sys.argv[3])
