local root = gr.node("root")
root:add_child(gr.cube("c"))
root:add_child(gr.mesh("m", { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, { { 0, 1, 2 } }))
return root
