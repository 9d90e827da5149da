version: 1
entries: []
