"""The writer's page, and the researcher's pages for collections and flagged ESDs."""
