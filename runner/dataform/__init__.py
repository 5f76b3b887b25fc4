"""Operations on a Dataform repository: compile it, run it, and manage its workspaces."""
