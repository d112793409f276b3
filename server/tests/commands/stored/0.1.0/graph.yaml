code: FISH
graph: {name: fish}
