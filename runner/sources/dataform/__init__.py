"""Dataform's invocations, actions and compilation results, from its API or from saved replies."""
