"""Prints the triples of an RDF file, sorted: python triples.py FILE FORMAT"""

import sys

from rdflib import Graph

for triple in sorted(
    " ".join(term.n3() for term in own) for own in Graph().parse(sys.argv[1], format=sys.argv[2])
):
    print(triple)
