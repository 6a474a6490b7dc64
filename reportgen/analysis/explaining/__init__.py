"""Lets explanations of what the residuals show compete, and fits every remedy before it is offered."""
