from django import forms


class ProjectNameForm(forms.Form):
    name = forms.CharField(max_length=200, label="Project name")
