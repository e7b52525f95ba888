"""SVG pictures of nets, C-nets and process maps. `Model.svg` draws them."""
